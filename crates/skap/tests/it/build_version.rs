use skap::{BuildVersion, BuildVersionError};

#[test]
fn fields_are_padded_with_zeros() {
    for (version, stamp) in [
        (BuildVersion::new(2024, 5, 20, 18, 29), 202405201829),
        (BuildVersion::new(2025, 1, 1, 0, 0), 202501010000),
        (BuildVersion::new(2025, 10, 10, 10, 0), 202510101000),
        (BuildVersion::new(2024, 2, 29, 0, 5), 202402290005),
    ] {
        let version = version.unwrap();
        assert_eq!(version.get(), stamp);
        assert_eq!(version.to_string(), stamp.to_string());
        assert_eq!(stamp.to_string().parse(), Ok(version));
    }
}

#[test]
fn text_that_is_no_time_is_refused() {
    for text in ["", "7", "20240520182900", "2024-05-20 1", "+02405201829", "2024052018é"] {
        assert_eq!(text.parse::<BuildVersion>(), Err(BuildVersionError::Syntax), "{text}");
    }
    for text in [
        "202413011200",
        "202400011200",
        "210002291200",
        "202404311200",
        "202401012400",
        "202401011260",
    ] {
        assert_eq!(text.parse::<BuildVersion>(), Err(BuildVersionError::NoSuchTime), "{text}");
    }
}

#[test]
fn unix_time_is_read_in_utc() {
    assert_eq!(BuildVersion::from_unix_time(0).unwrap().get(), 197001010000);
    assert_eq!(BuildVersion::from_unix_time(1_716_229_799).unwrap().get(), 202405201829);
    assert_eq!(BuildVersion::from_unix_time(i64::MAX), Err(BuildVersionError::NoSuchTime));
}
