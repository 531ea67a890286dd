//! A glTF file being read: its buffers, what it refers to, and how much it has unpacked to.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, OnceLock};

use data_url::{DataUrl, DataUrlError};
use kineo_core::AssetErrorKind;
use kineo_core::asset::limit::MAX_BYTES;
use percent_encoding::percent_decode_str;

use super::meshopt;
use super::schema::{Document, Whole};
use crate::fault::{Fault, Flaws, Result};
use crate::library::decode::{Decoder, lock};
use crate::source::path;

/// Bytes that are fetched or unpacked when they are first needed.
type Lazy = OnceLock<Result<Vec<u8>>>;

/// What sparse accessors may unpack to in any file, and how much more for each byte of it. A clip's
/// weights take as many times the bytes of its times as there are morph targets.
const UNBACKED_BYTES: u64 = 32 << 20;
const UNBACKED_RATIO: u64 = 1024;

pub(super) struct File<'a> {
    pub document: &'a Document,
    pub decoder: &'a Decoder,
    pub path: &'a str,
    binary: Option<&'a [u8]>,
    length: usize,
    /// For each buffer, the first one with the same URI, which alone holds the bytes.
    buffers: Vec<(usize, Lazy)>,
    unpacked_views: Vec<Lazy>,
    spent: AtomicU64,
    unbacked: AtomicU64,
    fetched: AtomicU64,
    lost: Mutex<BTreeMap<usize, Fault>>,
    mended: Mutex<BTreeSet<String>>,
}

impl<'a> File<'a> {
    pub fn new(
        decoder: &'a Decoder,
        path: &'a str,
        document: &'a Document,
        binary: Option<&'a [u8]>,
        length: usize,
    ) -> File<'a> {
        let mut first_with_uri = BTreeMap::new();
        let buffers =
            document.buffers.iter().enumerate().map(|(at, buffer)| {
                (*first_with_uri.entry(&buffer.uri).or_insert(at), Lazy::new())
            });
        File {
            document,
            decoder,
            path,
            binary,
            length,
            buffers: buffers.collect(),
            unpacked_views: document.buffer_views.iter().map(|_| Lazy::new()).collect(),
            spent: AtomicU64::new(0),
            unbacked: AtomicU64::new(0),
            fetched: AtomicU64::new(0),
            lost: Mutex::default(),
            mended: Mutex::default(),
        }
    }

    /// Counts `count` things of `size` bytes towards the limit, before they are allocated. A small
    /// file can use the same data any number of times, so its length alone bounds nothing.
    pub fn spend(&self, count: usize, size: usize) -> Result<()> {
        let bytes = (count as u64).saturating_mul(size as u64).min(MAX_BYTES + 1);
        if self.spent.fetch_add(bytes, Ordering::Relaxed) + bytes > MAX_BYTES {
            return Err(Fault::past_limit("it unpacks to"));
        }
        Ok(())
    }

    /// Counts `count` things of `size` bytes that have no data behind them, before they are
    /// allocated. `backing` is how many bytes the file is known to have beside its own.
    pub fn spend_unbacked(&self, count: usize, size: usize, backing: u64) -> Result<()> {
        let bytes = (count as u64).saturating_mul(size as u64).min(MAX_BYTES + 1);
        let most = UNBACKED_BYTES + UNBACKED_RATIO * (self.length as u64 + backing);
        if self.unbacked.fetch_add(bytes, Ordering::Relaxed) + bytes > most {
            return Err(Fault::malformed(format!(
                "accessors with no bufferView unpack to more than {UNBACKED_RATIO} times the \
                 file's size; export it without sparse accessors"
            )));
        }
        Ok(())
    }

    /// The bytes of the buffers with a URI that have been read so far.
    pub fn fetched(&self) -> u64 {
        self.fetched.load(Ordering::Relaxed)
    }

    /// The most elements that an accessor may declare with no data behind them.
    pub fn most_unbacked(&self) -> usize {
        self.length.max(1 << 16)
    }

    /// Notes something wrong that the model can do without.
    pub fn mend(&self, place: impl Display, what: impl Display) {
        lock(&self.mended).insert(format!("{place}: {what}"));
    }

    /// Notes an image that did not load.
    pub fn lose(&self, image: usize, fault: Fault) {
        lock(&self.lost).insert(image, fault);
    }

    pub fn into_flaws(self) -> Flaws {
        let lost = std::mem::take(&mut *lock(&self.lost)).into_iter();
        Flaws {
            lost: lost.map(|(image, fault)| (format!("images[{image}]"), fault)).collect(),
            mended: std::mem::take(&mut *lock(&self.mended)).into_iter().collect(),
            told: Vec::new(),
        }
    }

    /// The bytes of the buffer view whose index is written at `place`, unpacked.
    pub fn view(&self, index: Whole, place: impl Display) -> Result<&[u8]> {
        let view = index.in_list(&self.document.buffer_views, "bufferViews", place)?;
        let place = format_args!("bufferViews[{index}]");
        let Some(packed) = &view.extensions.meshopt else {
            return self.slice(view.buffer, view.byte_offset, view.byte_length, place);
        };
        fetch(&self.unpacked_views[index.0], || {
            let place = format_args!("{place}.extensions.EXT_meshopt_compression");
            let bytes = self.slice(packed.buffer, packed.byte_offset, packed.byte_length, place)?;
            meshopt::unpack(self, packed, bytes).map_err(|fault| fault.at(place))
        })
    }

    fn slice(
        &self,
        buffer: Whole,
        offset: Whole,
        length: Whole,
        place: impl Display,
    ) -> Result<&[u8]> {
        let bytes = self.buffer(buffer, format_args!("{place}.buffer"))?;
        bytes.get(offset.0..).and_then(|rest| rest.get(..length.0)).ok_or_else(|| {
            Fault::malformed(format!(
                "{place}.byteLength: {length} bytes from byte {offset} do not fit in the {} of \
                 buffers[{buffer}]",
                bytes.len()
            ))
        })
    }

    fn buffer(&self, index: Whole, place: impl Display) -> Result<&[u8]> {
        let buffer = index.in_list(&self.document.buffers, "buffers", place)?;
        let bytes = match (&buffer.uri, self.binary) {
            (Some(uri), _) => fetch(&self.buffers[self.buffers[index.0].0].1, || {
                let bytes = embedded(uri)
                    .unwrap_or_else(|| self.follow(uri, |it| self.decoder.source.read(it)));
                self.fetched
                    .fetch_add(bytes.as_ref().map_or(0, Vec::len) as u64, Ordering::Relaxed);
                bytes.map_err(|fault| fault.at(format_args!("buffers[{index}].uri")))
            })?,
            (None, Some(binary)) if index.0 == 0 => binary,
            (None, _) => {
                let cause = format!("buffers[{index}]: it has no uri, and no binary chunk");
                return Err(Fault::malformed(cause));
            }
        };
        bytes.get(..buffer.byte_length.0).ok_or_else(|| {
            let file = buffer.uri.as_deref().filter(|uri| DataUrl::process(uri).is_err());
            Fault::malformed(format!(
                "buffers[{index}].byteLength: it declares {} bytes, but {} is cut short at {}",
                buffer.byte_length,
                file.unwrap_or("its data"),
                bytes.len()
            ))
        })
    }

    /// Opens the file that `uri` refers to. Exporters forget to encode names, so one that is not
    /// found decoded is also tried as it is written.
    pub fn follow<T>(&self, uri: &str, open: impl Fn(&str) -> Result<T>) -> Result<T> {
        let open = |reference: &str| {
            let opened = path::beside(self.path, reference).and_then(|path| open(&path));
            opened.map_err(|fault| fault.at(format_args!("\"{reference}\"")))
        };
        let tidied = tidy(uri);
        let decoded = percent_decode_str(&tidied).decode_utf8_lossy();
        open(&decoded).or_else(|fault| match fault.kind {
            AssetErrorKind::NotFound if decoded != uri => open(uri).or(Err(fault)),
            _ => Err(fault),
        })
    }
}

fn fetch(lazy: &Lazy, get: impl FnOnce() -> Result<Vec<u8>>) -> Result<&[u8]> {
    lazy.get_or_init(get).as_deref().map_err(Fault::clone)
}

/// Without the spaces and line breaks that the specification has readers overlook.
fn tidy(uri: &str) -> String {
    uri.trim_matches(|letter| letter <= ' ').replace(['\t', '\n', '\r'], "")
}

/// The bytes of `uri`, if it is a `data:` URI.
pub(super) fn embedded(uri: &str) -> Option<Result<Vec<u8>>> {
    let decoded = match DataUrl::process(uri) {
        Ok(url) => url.decode_to_vec().map_err(|error| format!("the data is not base64 ({error})")),
        Err(DataUrlError::NoComma) => Err("the data URI has no comma".into()),
        Err(DataUrlError::NotADataUrl) => return None,
    };
    Some(decoded.map(|(bytes, _fragment)| bytes).map_err(Fault::malformed))
}
