//! What a result says about itself, by name, so that a new diagnostic changes no interface.

use serde::{Deserialize, Serialize};

use super::{Error, ErrorKind, Result};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Value {
    Int(i64),
    Real(f64),
    Text(String),
    Reals(Vec<f64>),
    Flag(bool),
}

macro_rules! value_from {
    ($($source:ty => $convert:expr),*) => {$(
        impl From<$source> for Value {
            fn from(value: $source) -> Self {
                $convert(value)
            }
        }
    )*};
}

value_from! {
    usize => |count| Value::Int(count as i64),
    f64 => Value::Real,
    &str => |text: &str| Value::Text(text.into()),
    Vec<f64> => Value::Reals,
    bool => Value::Flag
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Diagnostics(Vec<(String, Value)>);

impl Diagnostics {
    pub fn set(&mut self, name: &str, value: impl Into<Value>) {
        match self.0.iter_mut().find(|(known, _)| known == name) {
            Some((_, known)) => *known = value.into(),
            None => self.0.push((name.into(), value.into())),
        }
    }

    pub fn entries(&self) -> &[(String, Value)] {
        &self.0
    }

    pub fn get(&self, name: &str) -> Result<&Value> {
        self.0.iter().find(|(known, _)| known == name).map(|(_, value)| value).ok_or_else(|| {
            let names: Vec<&str> = self.0.iter().map(|(name, _)| name.as_str()).collect();
            let cause = format!("this result has no \"{name}\"; it has: {}", names.join(", "));
            Error::new(ErrorKind::Unavailable, cause)
        })
    }

    /// Any single number; a flag counts as 0 or 1.
    pub fn real(&self, name: &str) -> Result<f64> {
        match *self.get(name)? {
            Value::Real(value) => Ok(value),
            _ => self.int(name).map(|value| value as f64).map_err(|_| not_a(name, "a number")),
        }
    }

    pub fn int(&self, name: &str) -> Result<i64> {
        match *self.get(name)? {
            Value::Int(value) => Ok(value),
            Value::Flag(value) => Ok(value.into()),
            _ => Err(not_a(name, "an integer")),
        }
    }

    pub fn text(&self, name: &str) -> Result<&str> {
        match self.get(name)? {
            Value::Text(text) => Ok(text),
            _ => Err(not_a(name, "text")),
        }
    }

    pub fn reals(&self, name: &str) -> Result<&[f64]> {
        match self.get(name)? {
            Value::Reals(values) => Ok(values),
            _ => Err(not_a(name, "an array")),
        }
    }
}

fn not_a(name: &str, wanted: &str) -> Error {
    Error::invalid(format!("the diagnostic \"{name}\" is not {wanted}"))
}
