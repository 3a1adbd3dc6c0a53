//! The messages between a fit and the workers that hold its rows. The caller carries them.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Pass, Sample, Source, Summary, Task};
use crate::base::{Control, Error, ErrorKind, Options, Result, limits};
use crate::samples::Units;

#[derive(Serialize, Deserialize)]
pub(super) enum Request {
    Run(Box<Pass>),
    RunInOwnUnits(Vec<Task>),
    Draw { spacing: f64, seed: u64 },
}

#[derive(Serialize, Deserialize)]
pub(super) enum Reply {
    Summary(Summary),
    Parts(Vec<(Units, Summary)>),
    /// With the rows that it was drawn from.
    Sample(Sample, usize),
}

/// A request with the columns that it expects. Its number comes back with each reply.
type Question = (u64, usize, Request);
type Answer = (u64, Result<Reply>);
type Ask<'a> = Box<dyn FnMut(&[u8]) -> Result<Vec<Vec<u8>>> + 'a>;

pub(super) struct Workers<'a> {
    columns: usize,
    ask: Ask<'a>,
    asked: u64,
}

impl<'a> Workers<'a> {
    pub fn new(columns: usize, ask: impl FnMut(&[u8]) -> Result<Vec<Vec<u8>>> + 'a) -> Self {
        Self { columns, ask: Box::new(ask), asked: 0 }
    }

    pub fn ask(&mut self, request: Request, control: &Control) -> Result<Vec<Reply>> {
        control.poll()?;
        self.asked += 1;
        let replies = (self.ask)(&seal::<Question>(&(self.asked, self.columns, request))?)?;
        if replies.is_empty() {
            return Err(Error::new(ErrorKind::SourceFailed, "no worker replied"));
        }
        let read = |(index, bytes): (usize, &Vec<u8>)| match open::<Answer>(bytes, "reply")? {
            (number, _) if number != self.asked => Err(Self::mismatch()),
            (_, reply) => {
                reply.map_err(|e| e.within(&format!("worker {} of {}", index + 1, replies.len())))
            }
        };
        replies.iter().enumerate().map(read).collect()
    }

    pub fn mismatch() -> Error {
        Error::new(ErrorKind::SourceFailed, "a worker's reply belongs to another request")
    }
}

/// A worker's reply to `request`, from its own rows. Trouble with those rows travels inside the
/// reply, so that the fit fails with its cause and nobody waits.
pub fn answer(source: &mut Source, request: &[u8], options: &Options) -> Result<Vec<u8>> {
    let (number, columns, request) = open::<Question>(request, "request")?;
    let control = Control::new(options);
    let reply = source.checked_columns().and_then(|own| match request {
        _ if own != columns => {
            Err(Error::invalid(format!("the rows have {own} columns, but the fit has {columns}")))
        }
        Request::Run(pass) => source.run(&pass, &control).map(Reply::Summary),
        Request::RunInOwnUnits(tasks) => {
            source.run_in_own_units(&tasks, &control).map(Reply::Parts)
        }
        Request::Draw { spacing, seed } => source
            .draw_spaced(spacing, seed, &control)
            .map(|(sample, rows)| Reply::Sample(sample, rows)),
    });
    seal::<Answer>(&(number, reply))
}

/// Messages are not stored, so both ends must simply be the same release.
const RELEASE: &[u8] = concat!("tercet ", env!("CARGO_PKG_VERSION"), "\n").as_bytes();

/// The release, the message, and a checksum of both.
fn seal<T: Serialize>(message: &T) -> Result<Vec<u8>> {
    let unsent = |_| Error::new(ErrorKind::Internal, "a message could not be written");
    let size = postcard::experimental::serialized_size(message).map_err(unsent)?;
    let mut bytes = limits::reserved(RELEASE.len() + size + size_of::<u32>())?;
    bytes.extend(RELEASE);
    let mut bytes = postcard::to_extend(message, bytes).map_err(unsent)?;
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    Ok(bytes)
}

fn open<T: DeserializeOwned>(bytes: &[u8], name: &str) -> Result<T> {
    let refuse = |why: &str| Error::new(ErrorKind::BadBytes, format!("the {name} {why}"));
    let whole =
        |&(body, sum): &(&[u8], &[u8; 4])| crc32fast::hash(body) == u32::from_le_bytes(*sum);
    let (body, _) =
        bytes.split_last_chunk().filter(whole).ok_or_else(|| refuse("is truncated or damaged"))?;
    let message =
        body.strip_prefix(RELEASE).ok_or_else(|| refuse("comes from another release of Tercet"))?;
    limits::require_workspace(message.len() as f64 / 4.0, "a message")?;
    postcard::from_bytes(message).map_err(|_| refuse("is another kind of message"))
}
