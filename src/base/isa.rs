//! The instruction sets that the kernels can run on.

/// One instruction set that this processor has.
pub use pulp::Arch as Isa;

/// Every instruction set of this processor by name, the widest first.
pub fn available() -> Vec<(&'static str, Isa)> {
    let detected = [
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        ("avx512", pulp::x86::V4::try_new().map(Isa::V4)),
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        ("avx2", pulp::x86::V3::try_new().map(Isa::V3)),
        #[cfg(target_arch = "aarch64")]
        ("neon", pulp::aarch64::Neon::try_new().map(Isa::Neon)),
        ("scalar", Some(Isa::Scalar)),
    ];
    detected.into_iter().filter_map(|(name, isa)| Some((name, isa?))).collect()
}
