//! One reader for every form of accessor: any component type, normalised or not, interleaved,
//! sparse, or without a view.

use std::fmt::{self, Display};

use gltf::json::accessor::sparse::Sparse;
use gltf::json::accessor::{ComponentType, Type};
use gltf::json::validation::Checked;

use super::rows::Rows;
use super::span::{Elements, Span};
use super::views::Views;
use crate::error::{Result, invalid};

/// An accessor whose ranges have been checked. It displays as its JSON path.
pub(crate) struct Accessor<'a> {
    pub count: usize,
    index: usize,
    width: usize,
    component: ComponentType,
    /// The stored number that means 1, if the numbers are normalised.
    unit: Option<f32>,
    /// Without them, every element is zero.
    elements: Option<Elements>,
    /// The indices and values of a sparse accessor.
    replacements: Option<(Vec<u32>, Elements)>,
    views: &'a Views<'a>,
}

impl Display for Accessor<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "accessors[{}]", self.index)
    }
}

impl<'a> Accessor<'a> {
    pub fn new(views: &'a Views<'_>, index: usize) -> Result<Self> {
        let json = &views.root.accessors[index];
        let mut accessor = Self::without_data(views, index)?;
        let size = accessor.width * accessor.component.size();
        if let Some(view) = json.buffer_view {
            let offset = json.byte_offset.map_or(0, |offset| offset.0);
            let span = Span { view: view.value(), offset, count: json.count.0, size };
            accessor.elements = span.read(views, &accessor)?;
        }
        views.budget.admit(json.count.0, accessor.width * size_of::<f32>(), &accessor)?;
        accessor.count = u32::try_from(json.count.0)
            .map_err(|_| invalid(&accessor, "its count does not fit in 32 bits"))?
            as usize;
        if let Some(sparse) = &json.sparse {
            accessor.replacements = accessor.read_sparse(sparse, size)?;
        }
        Ok(accessor)
    }

    /// Accessor `index`, with the `count` elements that `values` gives for a width.
    #[cfg(feature = "draco")]
    pub(super) fn decoded(
        views: &'a Views<'_>,
        index: usize,
        count: usize,
        is_float: bool,
        values: impl FnOnce(usize) -> Vec<f32>,
    ) -> Result<Self> {
        let stated = Self::without_data(views, index)?;
        let stride = stated.width * size_of::<f32>();
        views.budget.spend(count as u64, stride, &stated)?;
        let bytes: Vec<u8> = values(stated.width).into_iter().flat_map(f32::to_le_bytes).collect();
        Ok(Self {
            count,
            component: ComponentType::F32,
            unit: stated.unit.filter(|_| !is_float),
            elements: Some(Elements { bytes: bytes.into(), stride }),
            ..stated
        })
    }

    fn without_data(views: &'a Views<'_>, index: usize) -> Result<Self> {
        let json = &views.root.accessors[index];
        let unknown =
            |member| invalid(format!("accessors[{index}].{member}"), "it is not supported");
        let Checked::Valid(component) = json.component_type.as_ref() else {
            return Err(unknown("componentType"));
        };
        let width = match json.type_ {
            Checked::Invalid | Checked::Valid(Type::Mat2 | Type::Mat3) => {
                return Err(unknown("type"));
            }
            Checked::Valid(kind) => kind.multiplicity(),
        };
        Ok(Self {
            count: 0,
            index,
            width,
            component: component.0,
            unit: largest(component.0).filter(|_| json.normalized),
            elements: None,
            replacements: None,
            views,
        })
    }

    fn read_sparse(&self, sparse: &Sparse, size: usize) -> Result<Option<(Vec<u32>, Elements)>> {
        let (indices, values, count) = (&sparse.indices, &sparse.values, sparse.count.0);
        let at = format_args!("{self}.sparse.indices");
        let component = match indices.component_type.as_ref() {
            Checked::Valid(component) if component.0 != ComponentType::F32 => component.0,
            _ => return Err(invalid(at, "they must be integers")),
        };
        let (view, offset) = (indices.buffer_view.value(), indices.byte_offset.0);
        let rows = Span { view, offset, count, size: component.size() }.read(self.views, at)?;
        let (view, offset) = (values.buffer_view.value(), values.byte_offset.0);
        let values = Span { view, offset, count, size };
        let values = values.read(self.views, format_args!("{self}.sparse.values"))?;
        let Some((rows, values)) = rows.zip(values) else { return Ok(None) };
        self.views.budget.spend(count, size_of::<u32>(), at)?;
        let rows = (0..count as usize).map(|i| unsigned(component, rows.at(i))).collect();
        Ok(Some((rows, values)))
    }

    /// How many numbers an element has.
    pub fn width(&self) -> usize {
        self.width
    }

    /// Whether it stores nothing, which means all zeros.
    pub fn is_blank(&self) -> bool {
        let json = &self.views.root.accessors[self.index];
        json.buffer_view.is_none() && json.sparse.is_none()
    }

    /// Takes integers as normalised where glTF allows nothing else, whatever the flag says.
    pub fn always_normalized(mut self) -> Self {
        self.unit = self.unit.or(largest(self.component));
        self
    }

    /// Takes integers as they are where glTF allows nothing else, whatever the flag says.
    pub fn never_normalized(self) -> Self {
        Self { unit: None, ..self }
    }

    /// Passes over all but the first `width` numbers of an element, as a vertex shader does.
    pub fn narrowed(mut self, width: usize) -> Self {
        self.width = self.width.min(width);
        self
    }

    /// The wanted elements, which need not be finite. `usage` is the JSON path that names the accessor.
    pub fn floats<const N: usize>(
        &self,
        rows: &Rows,
        usage: impl Display,
    ) -> Result<Vec<[f32; N]>> {
        if self.width != N {
            let cause = format!("{self} has {} numbers to an element, not {N}", self.width);
            return Err(invalid(usage, cause));
        }
        let mut values = match self.component {
            ComponentType::F32 => self.convert(rows, f32::from_le_bytes),
            ComponentType::I8 => self.convert(rows, |bytes| i8::from_le_bytes(bytes).into()),
            ComponentType::U8 => self.convert(rows, |bytes| u8::from_le_bytes(bytes).into()),
            ComponentType::I16 => self.convert(rows, |bytes| i16::from_le_bytes(bytes).into()),
            ComponentType::U16 => self.convert(rows, |bytes| u16::from_le_bytes(bytes).into()),
            ComponentType::U32 => self.convert(rows, |bytes| u32::from_le_bytes(bytes) as f32),
        }?;
        if let Some(unit) = self.unit {
            let numbers = values.as_flattened_mut();
            numbers.iter_mut().for_each(|number| *number = (*number / unit).max(-1.0));
        }
        Ok(values)
    }

    /// Every element, as an index. Signed and float indices are taken for the numbers they hold.
    pub fn indices(&self, usage: impl Display) -> Result<Vec<u32>> {
        if self.width != 1 {
            return Err(invalid(usage, format!("{self} must hold scalars")));
        }
        if self.component != ComponentType::F32 {
            return self.gather(&Rows::All, 0, |bytes| unsigned(self.component, bytes));
        }
        let numbers = self.floats::<1>(&Rows::All, &usage)?.into_iter();
        let indices = numbers.map(|[number]| match number as u32 {
            index if index as f32 == number => Ok(index),
            _ => Err(invalid(&usage, format!("{self} holds {number}, which is no index"))),
        });
        indices.collect()
    }

    /// The index that restarts a strip or a fan.
    pub fn restart_index(&self) -> u32 {
        unsigned(self.component, &[u8::MAX; 4])
    }

    fn convert<const N: usize, const SIZE: usize>(
        &self,
        rows: &Rows,
        number: impl Fn([u8; SIZE]) -> f32,
    ) -> Result<Vec<[f32; N]>> {
        self.gather(rows, [0.0; N], |bytes| {
            let parts = &bytes.as_chunks::<SIZE>().0[..N];
            std::array::from_fn(|part| number(parts[part]))
        })
    }

    fn gather<T: Copy>(&self, rows: &Rows, zero: T, read: impl Fn(&[u8]) -> T) -> Result<Vec<T>> {
        let len = if self.views.decodes { rows.len(self.count) } else { 0 };
        self.views.budget.spend(len as u64, size_of::<T>(), self)?;
        let mut values = match &self.elements {
            Some(elements) => (0..len).map(|i| read(elements.at(rows.row_at(i)))).collect(),
            None => vec![zero; len],
        };
        if let Some((replaced_rows, replacements)) = &self.replacements {
            for (i, &row) in replaced_rows.iter().enumerate() {
                // A row past the end replaces nothing.
                if let Some(value) = rows.position_of(row).and_then(|at| values.get_mut(at)) {
                    *value = read(replacements.at(i));
                }
            }
        }
        Ok(values)
    }
}

fn unsigned(component: ComponentType, bytes: &[u8]) -> u32 {
    match component {
        ComponentType::I8 | ComponentType::U8 => bytes[0].into(),
        ComponentType::I16 | ComponentType::U16 => u16::from_le_bytes([bytes[0], bytes[1]]).into(),
        _ => u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]),
    }
}

fn largest(component: ComponentType) -> Option<f32> {
    match component {
        ComponentType::I8 => Some(i8::MAX.into()),
        ComponentType::U8 => Some(u8::MAX.into()),
        ComponentType::I16 => Some(i16::MAX.into()),
        ComponentType::U16 => Some(u16::MAX.into()),
        ComponentType::U32 => Some(u32::MAX as f32),
        ComponentType::F32 => None,
    }
}
