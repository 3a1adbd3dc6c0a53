//! The stored forms of arrays and diagnostics, which several records share.

use std::borrow::Cow;
use std::fmt;

use serde::de::{self, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::refusal;
use crate::base::{Diagnostics, Matrix, Result, Value, Vector, limits};
use crate::tensor::{Tensor, packed_len};

/// Far more than any result has. It keeps a short file from asking for much memory or time.
const MAX_DIAGNOSTICS: usize = 256;

/// Doubles as one run of little-endian bytes, which is copied at the speed of memory and whose
/// stated length cannot exceed the input.
#[derive(Deserialize)]
pub struct Doubles<'a>(#[serde(borrow)] Cow<'a, [u8]>);

impl Serialize for Doubles<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        serializer.serialize_bytes(&self.0)
    }
}

impl<'a> From<&'a [f64]> for Doubles<'a> {
    fn from(values: &'a [f64]) -> Self {
        Self(if cfg!(target_endian = "little") {
            Cow::Borrowed(bytemuck::cast_slice(values))
        } else {
            values.iter().flat_map(|value| value.to_le_bytes()).collect()
        })
    }
}

impl Doubles<'_> {
    fn numbers(&self) -> Result<impl ExactSizeIterator<Item = f64>> {
        match self.0.as_chunks() {
            (words, []) => Ok(words.iter().map(|&word| f64::from_le_bytes(word))),
            _ => Err(refusal("an array ends within a number")),
        }
    }

    pub fn values(&self) -> Result<Vec<f64>> {
        let numbers = self.numbers()?;
        let mut values = limits::reserved(numbers.len())?;
        values.extend(numbers);
        Ok(values)
    }

    pub fn tensor(&self, dim: u32) -> Result<Tensor> {
        let (dim, numbers) = (dim as usize, self.numbers()?);
        Tensor::check_dim(dim)?;
        if numbers.len() != packed_len(dim) {
            let found = numbers.len();
            return Err(refusal(format!("{found} entries cannot be a tensor of dimension {dim}")));
        }
        let mut tensor = Tensor::zeros(dim)?;
        tensor.packed_mut().iter_mut().zip(numbers).for_each(|(entry, number)| *entry = number);
        tensor.validate().map(|()| tensor)
    }

    pub fn vector(&self) -> Result<Vector> {
        self.values().map(Vector::from_vec)
    }

    /// Column by column. The message calls the array `name`.
    pub fn matrix(&self, rows: u32, columns: u32, name: &str) -> Result<Matrix> {
        let values = self.values()?;
        if values.len() as u64 != u64::from(rows) * u64::from(columns) {
            let found = values.len();
            return Err(refusal(format!("{name}: {found} numbers cannot be {rows} by {columns}")));
        }
        Ok(Matrix::from_vec(rows as usize, columns as usize, values))
    }
}

#[derive(Serialize, Deserialize)]
enum StoredValue<'a> {
    Int(i64),
    Real(f64),
    Text(&'a str),
    Reals(#[serde(borrow)] Doubles<'a>),
    Flag(bool),
}

#[derive(Serialize)]
pub struct NamedValues<'a>(Vec<(&'a str, StoredValue<'a>)>);

impl<'a> From<&'a Diagnostics> for NamedValues<'a> {
    fn from(diagnostics: &'a Diagnostics) -> Self {
        let stored = |value: &'a Value| match value {
            Value::Int(value) => StoredValue::Int(*value),
            Value::Real(value) => StoredValue::Real(*value),
            Value::Text(text) => StoredValue::Text(text),
            Value::Reals(values) => StoredValue::Reals(values.as_slice().into()),
            Value::Flag(flag) => StoredValue::Flag(*flag),
        };
        let entries = diagnostics.entries().iter();
        Self(entries.map(|(name, value)| (name.as_str(), stored(value))).collect())
    }
}

impl NamedValues<'_> {
    pub fn diagnostics(self) -> Result<Diagnostics> {
        let mut diagnostics = Diagnostics::default();
        for (index, (name, stored)) in self.0.into_iter().enumerate() {
            let value = match stored {
                StoredValue::Int(value) => Value::Int(value),
                StoredValue::Real(value) => Value::Real(value),
                StoredValue::Text(text) => c_text(text)?.into(),
                StoredValue::Reals(values) => Value::Reals(values.values()?),
                StoredValue::Flag(flag) => Value::Flag(flag),
            };
            diagnostics.set(c_text(name)?, value);
            if diagnostics.entries().len() == index {
                return Err(refusal(format!("the diagnostic {name:?} occurs twice")));
            }
        }
        Ok(diagnostics)
    }
}

/// Refuses text that a C string could not hold, or that no result would have.
fn c_text(text: &str) -> Result<&str> {
    const MAX_BYTES: usize = 1 << 16;
    if text.len() > MAX_BYTES || text.contains('\0') {
        return Err(refusal("a diagnostic's text is too long or holds a zero byte"));
    }
    Ok(text)
}

impl<'de: 'a, 'a> Deserialize<'de> for NamedValues<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        deserializer.deserialize_seq(Self(Vec::new()))
    }
}

impl<'de: 'a, 'a> Visitor<'de> for NamedValues<'a> {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "at most {MAX_DIAGNOSTICS} diagnostics")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> std::result::Result<Self, A::Error> {
        while let Some(entry) = list.next_element()? {
            if self.0.len() == MAX_DIAGNOSTICS {
                return Err(de::Error::invalid_length(MAX_DIAGNOSTICS + 1, &self));
            }
            self.0.push(entry);
        }
        Ok(self)
    }
}
