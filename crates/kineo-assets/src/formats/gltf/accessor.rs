//! Typed, checked views of a file's binary data. An element is read only when it is asked for,
//! since many primitives may each use a little of one large accessor.

use std::borrow::Cow;
use std::fmt::Display;

use super::file::File;
use super::schema::{Shape, Sparse, SparseList, Whole};
use crate::fault::{Fault, Result};

#[derive(Clone, Copy, PartialEq)]
enum Component {
    I8,
    U8,
    I16,
    U16,
    U32,
    F32,
}

impl Component {
    fn of(code: Whole, place: impl Display) -> Result<Component> {
        Ok(match code.0 {
            5120 => Component::I8,
            5121 => Component::U8,
            5122 => Component::I16,
            5123 => Component::U16,
            5125 => Component::U32,
            5126 => Component::F32,
            _ => {
                let cause = format!("{place}.componentType: {code} is not one of glTF's types");
                return Err(Fault::malformed(cause));
            }
        })
    }

    fn size(self) -> usize {
        match self {
            Component::I8 | Component::U8 => 1,
            Component::I16 | Component::U16 => 2,
            Component::U32 | Component::F32 => 4,
        }
    }

    /// The value that stands for 1 when it is normalized.
    fn full(self) -> f32 {
        match self {
            Component::I8 => 127.0,
            Component::U8 => 255.0,
            Component::I16 => 32_767.0,
            Component::U16 => 65_535.0,
            Component::U32 => u32::MAX as f32,
            Component::F32 => 1.0,
        }
    }

    fn check_unsigned(self, place: impl Display) -> Result<()> {
        match self {
            Component::U8 | Component::U16 | Component::U32 => Ok(()),
            _ => Err(Fault::malformed(format!("{place}.componentType: indices must be unsigned"))),
        }
    }

    #[inline]
    fn unsigned(self, bytes: &[u8]) -> u32 {
        match self.size() {
            1 => bytes[0].into(),
            2 => u16::from_le_bytes([bytes[0], bytes[1]]).into(),
            _ => u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]),
        }
    }

    #[inline]
    fn float(self, bytes: &[u8]) -> f32 {
        let bits = self.unsigned(bytes);
        match self {
            Component::F32 => f32::from_bits(bits),
            Component::I8 => (bits as i8).into(),
            Component::I16 => (bits as i16).into(),
            Component::U8 | Component::U16 | Component::U32 => bits as f32,
        }
    }
}

pub(super) struct Accessor<'a> {
    index: Whole,
    pub count: usize,
    /// Components in each element.
    pub width: usize,
    component: Component,
    /// What stands for 1 in the data as it is declared, and whether to divide by that.
    full: f32,
    normalized: bool,
    /// Without it, each element is zero.
    dense: Option<Cow<'a, [u8]>>,
    stride: usize,
    /// The elements that differ from `dense`, sorted.
    sparse: Vec<(u32, &'a [u8])>,
    /// Whether its count is known to be in proportion to the file, with or without data.
    vouched_for: bool,
}

impl<'a> Accessor<'a> {
    /// The accessor whose index is written at `place`. It must have one of `shapes`.
    pub fn open(
        file: &'a File,
        index: Whole,
        place: impl Display,
        shapes: &[Shape],
    ) -> Result<Self> {
        let mut accessor = Accessor::describe(file, index, place, shapes)?;
        let declared = &file.document.accessors[index.0];
        let place = format_args!("accessors[{index}]");
        let size = accessor.stride;
        if let Some(view) = declared.buffer_view {
            let bytes = file.view(view, format_args!("{place}.bufferView"))?;
            let stride = file.document.buffer_views[view.0].byte_stride.0;
            if (1..size).contains(&stride) {
                return Err(Fault::malformed(format!(
                    "bufferViews[{view}].byteStride: {stride} is less than the {size} bytes of \
                     each element of {place}"
                )));
            }
            accessor.stride = stride.max(size);
            let run = Run { offset: declared.byte_offset, count: accessor.count, size };
            accessor.dense = Some(run.within(bytes, view, accessor.stride, place)?.into());
        }
        if let Some(sparse) = &declared.sparse {
            accessor.sparse = accessor.changes(file, sparse, size)?;
        }
        Ok(accessor)
    }

    /// As [`Accessor::open`], but all zeros.
    pub fn describe(
        file: &File,
        index: Whole,
        place: impl Display,
        shapes: &[Shape],
    ) -> Result<Self> {
        let declared = index.in_list(&file.document.accessors, "accessors", &place)?;
        if !shapes.contains(&declared.shape) {
            let name = |shape: &Shape| format!("{shape:?}").to_uppercase();
            return Err(Fault::malformed(format!(
                "accessors[{index}].type: it is {}, but {place} needs {}",
                name(&declared.shape),
                shapes.iter().map(name).collect::<Vec<_>>().join(" or ")
            )));
        }
        let component = Component::of(declared.component_type, format_args!("accessors[{index}]"))?;
        let width = match declared.shape {
            Shape::Scalar => 1,
            Shape::Vec2 => 2,
            Shape::Vec3 => 3,
            Shape::Vec4 | Shape::Mat2 => 4,
            Shape::Mat3 => 9,
            Shape::Mat4 => 16,
        };
        Ok(Accessor {
            index,
            count: declared.count.0,
            width,
            component,
            full: component.full(),
            normalized: declared.normalized,
            dense: None,
            stride: width * component.size(),
            sparse: Vec::new(),
            vouched_for: false,
        })
    }

    /// Gives it these components, which were `integers` of its declared type or else floats.
    pub fn holding(self, values: Vec<f32>, integers: bool) -> Self {
        let bytes: Vec<_> = values.into_iter().map(f32::to_le_bytes).collect();
        Accessor {
            count: bytes.len() / self.width,
            component: Component::F32,
            full: if integers { self.full } else { 1.0 },
            dense: Some(bytes.into_flattened().into()),
            stride: self.width * size_of::<f32>(),
            ..self
        }
    }

    /// Reads integers as fractions even if the file forgot to say so.
    pub fn normalized(self) -> Self {
        Accessor { normalized: true, ..self }
    }

    fn changes(
        &self,
        file: &'a File,
        sparse: &Sparse,
        size: usize,
    ) -> Result<Vec<(u32, &'a [u8])>> {
        let place = format_args!("accessors[{}].sparse", self.index);
        let component =
            Component::of(sparse.indices.component_type, format_args!("{place}.indices"))?;
        component.check_unsigned(format_args!("{place}.indices"))?;
        let list = |name: &str, list: &SparseList, size: usize| {
            let bytes = file.view(list.buffer_view, format_args!("{place}.{name}.bufferView"))?;
            let run = Run { offset: list.byte_offset, count: sparse.count.0, size };
            Ok(run.within(bytes, list.buffer_view, size, place)?.chunks_exact(size))
        };
        let indices = list("indices", &sparse.indices, component.size())?;
        let values = list("values", &sparse.values, size)?;
        file.spend(sparse.count.0, size_of::<(u32, &[u8])>())?;
        let mut changes: Vec<_> =
            indices.map(|bytes| component.unsigned(bytes)).zip(values).collect();
        changes.sort_by_key(|&(at, _)| at);
        match changes.last() {
            Some(&(at, _)) if at as usize >= self.count => Err(Fault::malformed(format!(
                "{place}.indices: {at} is out of range for {} elements",
                self.count
            ))),
            _ => Ok(changes),
        }
    }

    /// Its count, for use as the size of something. Without data to check that against, it is
    /// held to what a file of this length could mean.
    pub fn trusted_count(&self, file: &File) -> Result<usize> {
        let most = file.most_unbacked().max(self.sparse.len());
        if !self.is_dense() && !self.vouched_for && self.count > most {
            let cause = format!("{} elements are declared, with no bufferView", self.count);
            return Err(self.fault(".count", cause));
        }
        Ok(self.count)
    }

    /// Whether the file holds data for every element.
    pub fn is_dense(&self) -> bool {
        self.dense.is_some()
    }

    /// For an accessor whose count others dictate, as the keys and morph targets of a clip do for
    /// its weights. It may be far longer than its data, of which `backing` bytes have been read.
    pub fn vouched_for(self, file: &File, backing: u64) -> Result<Self> {
        if !self.is_dense() {
            let spent = file.spend_unbacked(self.count, self.width * size_of::<f32>(), backing);
            spent.map_err(|fault| fault.at(format_args!("accessors[{}].count", self.index)))?;
        }
        Ok(Accessor { vouched_for: true, ..self })
    }

    /// Checks that it has `count` elements, because of `reason`.
    pub fn check_count(&self, count: usize, reason: impl Display) -> Result<()> {
        if self.count != count {
            return Err(self.fault(".count", format!("it is {}, but {reason}", self.count)));
        }
        Ok(())
    }

    pub fn fault(&self, field: &str, cause: impl Display) -> Fault {
        Fault::malformed(format!("accessors[{}]{field}: {cause}", self.index))
    }

    #[inline]
    fn element(&self, at: usize) -> Option<&[u8]> {
        match self.sparse.binary_search_by_key(&at, |&(changed, _)| changed as usize) {
            Ok(found) => Some(self.sparse[found].1),
            Err(_) => self.dense.as_deref().map(|bytes| &bytes[at * self.stride..]),
        }
    }

    /// The element `at`, which is below `count`, padded with zeros.
    #[inline]
    pub fn floats<const N: usize>(&self, at: usize) -> [f32; N] {
        let mut floats = [0.0; N];
        let Some(bytes) = self.element(at) else { return floats };
        for (component, float) in floats[..self.width.min(N)].iter_mut().enumerate() {
            *float = self.component.float(&bytes[component * self.component.size()..]);
            if self.normalized && self.full > 1.0 {
                *float = (*float / self.full).max(-1.0);
            }
        }
        floats
    }

    /// As [`Accessor::floats`], for data that means nothing if it is NaN or infinite.
    #[inline]
    pub fn finite<const N: usize>(&self, at: usize) -> Result<[f32; N]> {
        let floats = self.floats(at);
        if floats.iter().all(|float| float.is_finite()) {
            return Ok(floats);
        }
        Err(self.fault("", format_args!("element {at} is NaN or infinite")))
    }

    /// Every element, each of which must be finite, as `make` turns it.
    pub fn all<const N: usize, T>(
        &self,
        file: &File,
        make: impl Fn([f32; N]) -> T,
    ) -> Result<Vec<T>> {
        file.spend(self.trusted_count(file)?, size_of::<T>())?;
        let mut all = Vec::with_capacity(self.count);
        for at in 0..self.count {
            all.push(make(self.finite(at)?));
        }
        Ok(all)
    }

    /// Every element as an index.
    pub fn indices(&self, file: &File) -> Result<Vec<u32>> {
        self.component.check_unsigned(format_args!("accessors[{}]", self.index))?;
        file.spend(self.trusted_count(file)?, size_of::<u32>())?;
        let index = |at| self.element(at).map_or(0, |bytes| self.component.unsigned(bytes));
        Ok((0..self.count).map(index).collect())
    }
}

/// Elements of one size in a buffer view.
struct Run {
    offset: Whole,
    count: usize,
    size: usize,
}

impl Run {
    fn within(
        self,
        bytes: &[u8],
        view: Whole,
        stride: usize,
        place: impl Display,
    ) -> Result<&[u8]> {
        let Run { offset, count, size } = self;
        let length =
            count.checked_sub(1).map_or(0, |gaps| gaps.saturating_mul(stride).saturating_add(size));
        bytes.get(offset.0..).and_then(|rest| rest.get(..length)).ok_or_else(|| {
            Fault::malformed(format!(
                "{place}.count: {count} elements of {stride} bytes from byte {offset} do not fit \
                 in the {} bytes of bufferViews[{view}]",
                bytes.len()
            ))
        })
    }
}
