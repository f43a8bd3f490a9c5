//! The choice of instruction set, made once, at run time.

/// An instruction set that this processor has been seen to have.
///
/// Vector code relies on that, so make one only with [`Kernel::best`] or [`Kernel::available`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kernel {
    /// Portable Rust.
    Scalar,
    /// AVX2, with BMI1, BMI2, LZCNT and POPCNT.
    #[cfg(x86_kernels)]
    Avx2,
    /// All of the above, and AVX-512 F, BW, DQ and VL.
    #[cfg(x86_kernels)]
    Avx512,
}

impl Kernel {
    /// The kernels that can run here, slowest first.
    pub fn available() -> Vec<Kernel> {
        #[cfg(x86_kernels)]
        {
            macro_rules! has {
                ($($feature:tt),*) => { $(is_x86_feature_detected!($feature))&&* };
            }
            if has!("avx2", "bmi1", "bmi2", "lzcnt", "popcnt") {
                let mut kernels = vec![Kernel::Scalar, Kernel::Avx2];
                if has!("avx512f", "avx512bw", "avx512dq", "avx512vl") {
                    kernels.push(Kernel::Avx512);
                }
                return kernels;
            }
        }
        vec![Kernel::Scalar]
    }

    pub fn best() -> Kernel {
        Kernel::available().pop().unwrap_or(Kernel::Scalar)
    }

    /// The name that `--kernel` takes.
    pub fn name(self) -> &'static str {
        match self {
            Kernel::Scalar => "scalar",
            #[cfg(x86_kernels)]
            Kernel::Avx2 => "avx2",
            #[cfg(x86_kernels)]
            Kernel::Avx512 => "avx512",
        }
    }
}
