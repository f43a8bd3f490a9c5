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

    /// The width of a vector, for estimates of cost. Portable code is taken to get 16 bytes.
    pub fn vector_bytes(self) -> usize {
        16 << self as usize
    }

    /// Runs `work`, compiled for this instruction set.
    ///
    /// Only what is inlined into it is so compiled: mark the closure, and the functions that it
    /// calls, `#[inline(always)]`.
    #[inline(always)]
    #[allow(unsafe_code)]
    pub fn vectorise<Output>(self, work: impl FnOnce() -> Output) -> Output {
        match self {
            Kernel::Scalar => work(),
            // SAFETY: `available` has seen every feature that the function enables.
            #[cfg(x86_kernels)]
            Kernel::Avx2 => unsafe { with_avx2(work) },
            // SAFETY: as above.
            #[cfg(x86_kernels)]
            Kernel::Avx512 => unsafe { with_avx512(work) },
        }
    }
}

#[cfg(x86_kernels)]
#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
fn with_avx2<Output>(work: impl FnOnce() -> Output) -> Output {
    work()
}

#[cfg(x86_kernels)]
#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt,avx512f,avx512bw,avx512dq,avx512vl")]
fn with_avx512<Output>(work: impl FnOnce() -> Output) -> Output {
    work()
}
