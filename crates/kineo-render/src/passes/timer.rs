//! Times each pass on the GPU, by its timestamps.

use std::sync::mpsc::{Receiver, Sender, channel};

use wgpu::BufferUsages;

use crate::gpu::Gpu;

/// Later passes of a frame are not timed.
const MOST_PASSES: u32 = 512;
const SIZE: u64 = MOST_PASSES as u64 * 2 * wgpu::QUERY_SIZE as u64;

/// The milliseconds that the GPU spent on one frame, for each name of a pass in the order of their
/// first use. The last is `all`: from the start of the first pass to the end of the last.
pub type PassTimes = Vec<(&'static str, f32)>;

pub struct PassTimer {
    queries: wgpu::QuerySet,
    resolved: wgpu::Buffer,
    /// Of this frame's passes.
    names: Vec<&'static str>,
    /// Buffers come back through this when they have been read.
    spare: (Sender<wgpu::Buffer>, Receiver<wgpu::Buffer>),
}

fn buffer(gpu: &Gpu, usage: BufferUsages) -> wgpu::Buffer {
    let label = Some("timestamps");
    gpu.device.create_buffer(&wgpu::BufferDescriptor {
        label,
        size: SIZE,
        usage,
        mapped_at_creation: false,
    })
}

impl PassTimer {
    /// `None` on a GPU that has no timestamps.
    pub fn new(gpu: &Gpu) -> Option<PassTimer> {
        gpu.device.features().contains(wgpu::Features::TIMESTAMP_QUERY).then(|| PassTimer {
            queries: gpu.device.create_query_set(&wgpu::QuerySetDescriptor {
                label: Some("timestamps"),
                ty: wgpu::QueryType::Timestamp,
                count: MOST_PASSES * 2,
            }),
            resolved: buffer(gpu, BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC),
            names: Vec::new(),
            spare: channel(),
        })
    }

    /// Where a pass is to note its start. Its end goes in the next place.
    pub fn next(&mut self, name: &'static str) -> Option<(&wgpu::QuerySet, u32)> {
        let count = self.names.len() as u32;
        self.names.extend((count < MOST_PASSES).then_some(name));
        (count < MOST_PASSES).then_some((&self.queries, count * 2))
    }

    /// Has this frame's times sent to `listener` once the GPU has finished it. Nothing waits for that.
    pub fn finish(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        listener: &Sender<PassTimes>,
    ) {
        let names = std::mem::take(&mut self.names);
        if names.is_empty() {
            return;
        }
        let new = |_| buffer(gpu, BufferUsages::MAP_READ | BufferUsages::COPY_DST);
        let readback = self.spare.1.try_recv().unwrap_or_else(new);
        encoder.resolve_query_set(&self.queries, 0..names.len() as u32 * 2, &self.resolved, 0);
        encoder.copy_buffer_to_buffer(&self.resolved, 0, &readback, 0, SIZE);
        let (period, back, listener) =
            (gpu.queue.get_timestamp_period(), self.spare.0.clone(), listener.clone());
        encoder.map_buffer_on_submit(&readback.clone(), wgpu::MapMode::Read, .., move |mapped| {
            let Some(bytes) = mapped.ok().and_then(|()| readback.get_mapped_range(..).ok()) else {
                return;
            };
            let ticks = bytes.as_chunks().0.iter().map(|it| u64::from_le_bytes(*it));
            _ = listener.send(sum_up(&names, &Vec::from_iter(ticks.take(names.len() * 2)), period));
            drop(bytes);
            readback.unmap();
            _ = back.send(readback);
        });
    }
}

/// `ticks` has the start and the end of each pass, and a tick is `period` nanoseconds.
fn sum_up(names: &[&'static str], ticks: &[u64], period: f32) -> PassTimes {
    // Some GPUs leave a 0 for a pass that had nothing to do.
    let spans = || {
        names.iter().zip(ticks.as_chunks().0).filter(|(_, [start, end])| 0 < *start && start <= end)
    };
    let (ms, mut times) = (|ticks: u64| ticks as f32 * period / 1e6, PassTimes::new());
    for (name, [start, end]) in spans() {
        match times.iter_mut().find(|it| it.0 == *name) {
            Some((_, sum)) => *sum += ms(end - start),
            None => times.push((name, ms(end - start))),
        }
    }
    let ends = spans().map(|it| it.1[0]).min().zip(spans().map(|it| it.1[1]).max());
    times.extend(ends.map(|(start, end)| ("all", ms(end - start))));
    times
}

#[cfg(test)]
mod tests {
    #[test]
    fn passes_of_one_name_are_added_up_and_one_without_a_time_is_left_out() {
        let names = ["shadow", "color", "shadow", "ui"];
        let ticks = [10, 11, 12, 15, 16, 18, 0, 0];
        assert_eq!(
            super::sum_up(&names, &ticks, 2e6),
            [("shadow", 6.0), ("color", 6.0), ("all", 16.0)]
        );
    }
}
