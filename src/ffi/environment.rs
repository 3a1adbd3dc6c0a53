//! The floating-point environment: rounding, traps, flushing to zero, and the raised flags.
//!
//! Rust code assumes the default one, while Fortran hosts trap and audio hosts flush. The
//! registers are used directly where that is possible, since `fesetenv` costs more than a frame.

pub use registers::Environment;

#[cfg(target_arch = "x86_64")]
mod registers {
    use std::arch::asm;

    const DEFAULT_SSE: u32 = 0x1f80;
    const SSE_FLAGS: u32 = 0x3f;
    const DEFAULT_X87_CONTROL: u16 = 0x37f;

    #[derive(Clone, Copy)]
    pub struct Environment {
        sse: u32,
        /// Only the C library may use this unit, and saving it is slow, so it is saved only when
        /// its settings are not the default.
        x87: Option<[u32; 7]>,
    }

    impl Environment {
        /// Installs the default settings, and returns the environment that they replace.
        pub fn reset() -> Self {
            let sse = sse();
            if sse & !SSE_FLAGS != DEFAULT_SSE {
                set_sse(DEFAULT_SSE);
            }
            let mut control = 0u16;
            // SAFETY: the instruction writes the two bytes of `control`.
            unsafe { asm!("fnstcw [{}]", in(reg) &mut control, options(nostack)) };
            let x87 = (control != DEFAULT_X87_CONTROL).then(|| {
                let mut saved = [0u32; 7];
                // SAFETY: this writes the 28 bytes of `saved`; Rust keeps nothing in the unit.
                unsafe { asm!("fnstenv [{}]", "fninit", in(reg) &mut saved, options(nostack)) };
                saved
            });
            Self { sse, x87 }
        }

        pub fn restore(self) {
            if let Some(saved) = &self.x87 {
                // SAFETY: the instruction reads the 28 bytes that `fnstenv` wrote.
                unsafe { asm!("fldenv [{}]", in(reg) saved, options(nostack)) };
            }
            if sse() != self.sse {
                set_sse(self.sse);
            }
        }
    }

    fn sse() -> u32 {
        let mut value = 0u32;
        // SAFETY: the instruction writes the four bytes of `value`.
        unsafe { asm!("stmxcsr [{}]", in(reg) &mut value, options(nostack)) };
        value
    }

    fn set_sse(value: u32) {
        // SAFETY: `value` is the default or was read from the register, and no Rust arithmetic
        // runs under any but the default.
        unsafe { asm!("ldmxcsr [{}]", in(reg) &value, options(nostack)) };
    }
}

#[cfg(target_arch = "aarch64")]
mod registers {
    use std::arch::asm;

    #[derive(Clone, Copy)]
    pub struct Environment {
        control: u64,
        flags: u64,
    }

    impl Environment {
        /// Installs the default settings, and returns the environment that they replace.
        pub fn reset() -> Self {
            let (control, flags): (u64, u64);
            // SAFETY: this reads two registers and gives the first the value that Rust assumes.
            unsafe {
                asm!("mrs {}, fpcr", "mrs {}, fpsr", out(reg) control, out(reg) flags);
                if control != 0 {
                    asm!("msr fpcr, xzr");
                }
            }
            Self { control, flags }
        }

        pub fn restore(self) {
            // SAFETY: both values were read from these registers, and no Rust arithmetic follows.
            unsafe {
                if self.control != 0 {
                    asm!("msr fpcr, {}", in(reg) self.control);
                }
                asm!("msr fpsr, {}", in(reg) self.flags);
            }
        }
    }
}

#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
mod registers {
    use std::ffi::c_int;

    /// FE_TONEAREST on all but a few processors.
    const TO_NEAREST: c_int = 0;

    /// Room for the `fenv_t` of any C library.
    #[derive(Clone, Copy)]
    #[repr(C, align(16))]
    pub struct Environment([u8; 128]);

    unsafe extern "C" {
        fn feholdexcept(saved: *mut Environment) -> c_int;
        fn fesetround(direction: c_int) -> c_int;
        fn fesetenv(saved: *const Environment) -> c_int;
    }

    impl Environment {
        /// Installs the default settings, and returns the environment that they replace.
        pub fn reset() -> Self {
            let mut saved = Self([0; 128]);
            // SAFETY: `saved` is large enough, and these settings are the ones that Rust assumes.
            unsafe {
                feholdexcept(&mut saved);
                fesetround(TO_NEAREST);
            }
            saved
        }

        pub fn restore(self) {
            // SAFETY: `feholdexcept` wrote these bytes, and no Rust arithmetic follows.
            unsafe { fesetenv(&self) };
        }
    }
}
