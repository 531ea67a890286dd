//! Buffers that are written anew for each frame.

use std::num::NonZeroU64;
use std::sync::mpsc::{Receiver, Sender, channel};

use bytemuck::Pod;
use kineo_platform::jobs::parallel;
use wgpu::BufferUsages;

use crate::gpu::Gpu;
use crate::passes::context::FrameContext;

/// From this size on, what is sent at every frame goes through a staging buffer that is kept.
/// The queue would allocate a new one for each write. A browser's does not, and there a mapped buffer
/// costs one more copy.
const STREAMED_FROM: u64 = if cfg!(target_family = "wasm") { u64::MAX } else { 64 << 10 };

fn buffer(gpu: &Gpu, label: &str, size: u64, usage: BufferUsages) -> wgpu::Buffer {
    let usage = usage | BufferUsages::COPY_DST | BufferUsages::COPY_SRC;
    gpu.device.create_buffer(&wgpu::BufferDescriptor {
        label: Some(label),
        size,
        usage,
        mapped_at_creation: false,
    })
}

/// A buffer that is replaced by a larger one when it has to be.
pub struct GrowableBuffer {
    pub buffer: wgpu::Buffer,
    label: &'static str,
    /// Staging buffers come back through this, mapped, when the GPU has read them.
    staging: (Sender<wgpu::Buffer>, Receiver<wgpu::Buffer>),
}

impl GrowableBuffer {
    pub fn new(gpu: &Gpu, label: &'static str, usage: BufferUsages) -> GrowableBuffer {
        GrowableBuffer { buffer: buffer(gpu, label, 4096, usage), label, staging: channel() }
    }

    /// Makes room for `size` bytes, or as many as the GPU allows. Returns whether the contents
    /// were lost.
    pub fn reserve(&mut self, gpu: &Gpu, size: u64) -> bool {
        let most = match self.buffer.usage().contains(BufferUsages::STORAGE) {
            true => gpu.limits.max_storage_buffer_binding_size.min(gpu.limits.max_buffer_size),
            false => gpu.limits.max_buffer_size,
        } / 256
            * 256;
        let grows = size.min(most) > self.buffer.size();
        if grows {
            let size = with_margin(size).min(most);
            self.buffer = buffer(gpu, self.label, size, self.buffer.usage());
        }
        grows
    }

    /// Writes blocks end to end from `offset`, as far as the buffer goes. Returns the bytes written.
    pub fn write<'a>(
        &self,
        gpu: &Gpu,
        offset: u64,
        blocks: impl Iterator<Item = &'a [u8]> + Clone,
    ) -> u64 {
        let size = self.room_for(offset, blocks.clone());
        if let Some(mut staging) = NonZeroU64::new(size)
            .and_then(|size| gpu.queue.write_buffer_with(&self.buffer, offset, size))
        {
            lay_out(staging.slice(..), blocks);
        }
        size
    }

    /// As [`GrowableBuffer::write`], for what changes at every frame. Only the passes that are recorded
    /// later may read it.
    pub fn stream<'a>(
        &self,
        FrameContext { gpu, encoder, counts, .. }: &mut FrameContext,
        offset: u64,
        blocks: impl Iterator<Item = &'a [u8]> + Clone + Send,
    ) {
        let size = self.room_for(offset, blocks.clone());
        counts.uploaded += size;
        if size < STREAMED_FROM {
            self.write(gpu, offset, blocks);
            return;
        }
        let suits = |staging: &wgpu::Buffer| (size..size * 8).contains(&staging.size());
        let staging = self.staging.1.try_iter().find(suits).unwrap_or_else(|| {
            gpu.device.create_buffer(&wgpu::BufferDescriptor {
                label: Some("staging"),
                size: with_margin(size).min(self.buffer.size()),
                usage: BufferUsages::MAP_WRITE | BufferUsages::COPY_SRC,
                mapped_at_creation: true,
            })
        });
        // It fails only on a device that is lost or out of memory, which is reported by itself.
        let Ok(mut mapped) = staging.get_mapped_range_mut(..size) else { return };
        lay_out_together(mapped.slice(..), blocks);
        drop(mapped);
        staging.unmap();
        encoder.copy_buffer_to_buffer(&staging, 0, &self.buffer, offset, size);
        let back = self.staging.0.clone();
        encoder.map_buffer_on_submit(&staging.clone(), wgpu::MapMode::Write, .., move |mapped| {
            _ = mapped.map(|()| back.send(staging));
        });
    }

    /// How many bytes of the blocks fit from `offset` on.
    fn room_for<'a>(&self, offset: u64, blocks: impl Iterator<Item = &'a [u8]>) -> u64 {
        let total: u64 = blocks.map(|block| block.len() as u64).sum();
        total.min(self.buffer.size().saturating_sub(offset))
    }

    /// Replaces the contents. Returns the bytes written.
    pub fn fill<T: Pod>(&mut self, gpu: &Gpu, items: &[T]) -> u64 {
        self.reserve(gpu, size_of_val(items) as u64);
        self.write(gpu, 0, [bytemuck::cast_slice(items)].into_iter())
    }
}

/// A size with room to grow, of which a large one gets a smaller share.
fn with_margin(size: u64) -> u64 {
    (size + (size / 4).min(1 << 20).max(size / 16)).next_multiple_of(256)
}

/// Writes blocks end to end, as far as `staging` goes.
fn lay_out<'a>(mut staging: wgpu::WriteOnly<[u8]>, blocks: impl Iterator<Item = &'a [u8]>) {
    for block in blocks {
        let Some(mut place) = staging.split_off(..block.len()) else {
            let rest = staging.len();
            return staging.copy_from_slice(&block[..rest]);
        };
        place.copy_from_slice(block);
    }
}

/// As [`lay_out`], in pieces that any thread may take.
fn lay_out_together<'a>(
    staging: wgpu::WriteOnly<[u8]>,
    mut blocks: impl Iterator<Item = &'a [u8]> + Clone + Send,
) {
    const PIECE: usize = 512 << 10;
    let ((pieces, last), mut begun) = (staging.into_chunks::<PIECE>(), &[][..]);
    let jobs = pieces.into_iter().map(|piece| {
        let (job, mut ahead) = ((piece, [begun].into_iter().chain(blocks.clone())), PIECE);
        while let Some(left @ 1..) = ahead.checked_sub(begun.len()) {
            let Some(next) = blocks.next() else { return job };
            (ahead, begun) = (left, next);
        }
        begun = &begun[ahead..];
        job
    });
    let jobs = Vec::from_iter(jobs).into_iter();
    parallel::each(jobs, |(piece, blocks)| lay_out(piece.into(), blocks));
    lay_out(last, [begun].into_iter().chain(blocks));
}

const PAGE: usize = 256 << 10;

/// Small uniforms and tables that last for one frame. They are gathered here, and sent in one
/// write before the frame is submitted.
#[derive(Default)]
pub struct Scratch {
    pages: Vec<(wgpu::Buffer, Vec<u8>)>,
}

/// Something in the [`Scratch`].
pub struct ScratchSlice {
    buffer: wgpu::Buffer,
    offset: u64,
    size: u64,
}

impl ScratchSlice {
    pub fn binding(&self) -> wgpu::BindingResource<'_> {
        let size = NonZeroU64::new(self.size);
        wgpu::BindingResource::Buffer(wgpu::BufferBinding {
            buffer: &self.buffer,
            offset: self.offset,
            size,
        })
    }
}

impl Scratch {
    /// Adds `items`, or one item of zeros if there are none: a binding cannot be empty.
    pub fn push<T: Pod>(&mut self, gpu: &Gpu, items: &[T]) -> ScratchSlice {
        let size = size_of_val(items).max(size_of::<T>());
        let room = size.next_multiple_of(256);
        let fits =
            |(buffer, used): &(wgpu::Buffer, Vec<u8>)| (used.len() + room) as u64 <= buffer.size();
        let page = self.pages.iter().position(fits).unwrap_or_else(|| {
            let size = room.next_power_of_two().max(PAGE) as u64;
            self.pages.push((
                buffer(gpu, "scratch", size, BufferUsages::UNIFORM | BufferUsages::STORAGE),
                Vec::new(),
            ));
            self.pages.len() - 1
        });
        let (buffer, used) = &mut self.pages[page];
        let offset = used.len();
        used.extend_from_slice(bytemuck::cast_slice(items));
        used.resize(offset + room, 0);
        ScratchSlice { buffer: buffer.clone(), offset: offset as u64, size: size as u64 }
    }

    /// Sends all that was added. Returns the bytes written.
    pub fn flush(&mut self, gpu: &Gpu) -> u64 {
        let mut written = 0;
        for (buffer, used) in self.pages.iter_mut().filter(|(_, used)| !used.is_empty()) {
            gpu.queue.write_buffer(buffer, 0, used);
            written += used.len() as u64;
            used.clear();
        }
        written
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn blocks_of_any_sizes_are_laid_end_to_end_by_several_threads() {
        let bytes = Vec::from_iter((0..3_000_000_u32).map(|at| (at % 251) as u8));
        for (block, room) in [(1 << 19, 1 << 21), (1000, 3_000_000), (2_900_001, 2_999_990), (9, 5)]
        {
            let mut staging = vec![0; room];
            let blocks = bytes.chunks(block).flat_map(|block| [block, &[]]);
            super::lay_out_together((&mut staging[..]).into(), blocks);
            assert!(staging == bytes[..room], "{block}");
        }
    }
}
