pub use lysa_cli_support::write_table as print;
