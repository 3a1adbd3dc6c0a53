//! Stand-ins for the jobs that are not written yet. A real function of the same name takes over.
#![allow(unused)]

use crate::base::{Error, ErrorKind, Options, Result};
use crate::mixture::model::Mixture;
use crate::moments::Moments;
use crate::passes::Source;

fn missing() -> Result<Mixture> {
    Err(Error::new(ErrorKind::Unavailable, "this job is not implemented yet"))
}

macro_rules! pending {
    ($($module:ident :: $name:ident($input:ty)),*) => {$(
        pub fn $name(input: $input, count: usize, options: &Options) -> Result<Mixture> {
            fn $name(_: $input, _: usize, _: &Options) -> Result<Mixture> {
                missing()
            }
            {
                use crate::mixture::$module::*;
                $name(input, count, options)
            }
        }
    )*};
}

pending!(
    gaussian::fit(&mut Source),
    deconvolve::deconvolve(&mut Source),
    third_order::deconvolve_moments(&Moments),
    third_order::fit_gaussian_moments(&Moments)
);
