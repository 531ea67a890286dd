//! The GPU's instance buffer: each Shared's rows, sent once, and then the rows of this frame.

use std::sync::Arc;

use kineo_stage::{Frame, Row, StaticBatch};
use wgpu::BufferUsages;

use crate::gpu::Gpu;
use crate::passes::context::FrameContext;
use crate::resources::buffers::GrowableBuffer;

const ROW: u64 = size_of::<Row>() as u64;

/// A Shared's rows are submitted about this many at a time, so that their staging buffers are freed
/// as it goes rather than hold a second copy of them all.
const MOST_STAGED: usize = 1 << 18;

pub struct Instances {
    pub rows: GrowableBuffer,
    pub entries: GrowableBuffer,
    /// Those whose rows are in the buffer.
    residents: Arc<[Arc<StaticBatch>]>,
    /// What is in `entries`, which need not be sent again while the view is still.
    sent_entries: Arc<Vec<[u32; 2]>>,
}

impl Instances {
    pub fn new(gpu: &Gpu) -> Instances {
        Instances {
            rows: GrowableBuffer::new(gpu, "rows", BufferUsages::STORAGE),
            entries: GrowableBuffer::new(
                gpu,
                "entries",
                BufferUsages::VERTEX | BufferUsages::STORAGE,
            ),
            residents: Arc::default(),
            sent_entries: Arc::default(),
        }
    }

    /// Sends what the GPU does not have yet.
    pub fn send(&mut self, context: &mut FrameContext, frame: &Frame) {
        let (gpu, counts) = (context.gpu, &mut context.counts);
        let start = u64::from(frame.rows_start) * ROW;
        let size = start + frame.rows.iter().map(|block| block.len() as u64 * ROW).sum::<u64>();
        let old = self.rows.buffer.clone();
        if self.rows.reserve(gpu, size) && !self.residents.is_empty() {
            // Submitted at once, so that it comes before this frame's writes.
            let mut encoder = gpu.device.create_command_encoder(&Default::default());
            encoder.copy_buffer_to_buffer(&old, 0, &self.rows.buffer, 0, old.size());
            gpu.queue.submit([encoder.finish()]);
        }
        if !Arc::ptr_eq(&self.residents, &frame.residents) {
            let sent: foldhash::HashSet<_> = self.residents.iter().map(Arc::as_ptr).collect();
            let (fresh, mut staged) = (|index: &&Arc<_>| !sent.contains(&Arc::as_ptr(index)), 0);
            for index in frame.residents.iter().filter(fresh) {
                let starts = (u64::from(index.start())..).step_by(MOST_STAGED);
                for (start, rows) in starts.zip(index.rows().chunks(MOST_STAGED)) {
                    let bytes = [bytemuck::cast_slice(rows)].into_iter();
                    counts.shared_uploaded += self.rows.write(gpu, start * ROW, bytes);
                    staged += rows.len();
                    if staged >= MOST_STAGED {
                        gpu.queue.submit([]);
                        staged = 0;
                    }
                }
            }
            counts.uploaded += counts.shared_uploaded;
            self.residents = frame.residents.clone();
        }
        let blocks = frame.rows.iter().map(|block| bytemuck::cast_slice(block));
        self.rows.stream(context, start, blocks);
        if self.sent_entries != frame.entries {
            let entries: &[u8] = bytemuck::cast_slice(&frame.entries[..]);
            self.entries.reserve(gpu, entries.len() as u64);
            self.entries.stream(context, 0, [entries].into_iter());
        }
        self.sent_entries = frame.entries.clone();
        if size > self.rows.buffer.size() || !self.holds(frame.entries.len() as u32) {
            context.warnings.warn("gpu-limit", 0, || {
                let most = gpu.limits.max_storage_buffer_binding_size >> 20;
                format!("the instances take more than the {most} MiB that this GPU can bind, so some are not drawn")
            });
        }
    }

    /// Whether the entries up to `end` fitted.
    pub fn holds(&self, end: u32) -> bool {
        u64::from(end) * size_of::<[u32; 2]>() as u64 <= self.entries.buffer.size()
    }
}
