//! Turns `LYSA_SIMD` into the `simd` settings that `src/isa.rs` reads: one for each x86 instruction
//! set that the kernels are compiled for.

use std::env;

const ALL: [&str; 3] = ["avx512", "avx2", "baseline"];

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rerun-if-env-changed=LYSA_SIMD");
    println!(r#"cargo::rustc-check-cfg=cfg(simd, values("avx512", "avx2", "baseline"))"#);
    let wanted = env::var("LYSA_SIMD").unwrap_or_default();
    let only = match wanted.as_str() {
        "" | "all" => None,
        "native" => native(),
        name if ALL.contains(&name) => Some(name),
        other => {
            let names = ALL.join(", ");
            return println!("cargo::error=LYSA_SIMD is {other:?}; try all, native, {names}");
        }
    };
    for name in ALL.into_iter().filter(|name| only.is_none_or(|only| only == *name)) {
        println!(r#"cargo::rustc-cfg=simd="{name}""#);
    }
}

/// Asks for what `fearless_simd::Level::new` does, which as a build dependency would cost seconds.
#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
fn native() -> Option<&'static str> {
    macro_rules! has {
        ($($feature:tt)*) => { $(is_x86_feature_detected!($feature))&&* };
    }
    let avx2 = has!(
        "avx2" "bmi1" "bmi2" "cmpxchg16b" "f16c" "fma" "fxsr" "lzcnt" "movbe" "popcnt" "xsave"
    );
    let ice_lake = has!(
        "adx" "aes" "avx512bitalg" "avx512bw" "avx512cd" "avx512dq" "avx512f" "avx512ifma"
        "avx512vbmi" "avx512vbmi2" "avx512vl" "avx512vnni" "avx512vpopcntdq" "gfni" "pclmulqdq"
        "rdrand" "rdseed" "sha" "vaes" "vpclmulqdq" "xsavec" "xsaveopt" "xsaves"
    );
    Some(match (avx2, ice_lake) {
        (true, true) => "avx512",
        (true, false) => "avx2",
        (false, _) => "baseline",
    })
}

/// An x86 program built here will run on another machine.
#[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
fn native() -> Option<&'static str> {
    None
}
