//! The thread that waits for the disk, so that no step has to.

use std::sync::mpsc::{Receiver, Sender, SyncSender, channel, sync_channel};
use std::thread::{self, JoinHandle};

use kineo_core::Warnings;
use kineo_core::scene::id::hash_name;
use kineo_platform::jobs;

use super::folder::{Folder, Notice};

/// Settles a folder in the background. Dropping it waits for that.
pub struct Settler {
    folder: Folder,
    /// Started at the first Save, unless jobs are inline.
    thread: Option<(SyncSender<()>, JoinHandle<()>)>,
    tell: Sender<Notice>,
    notices: Receiver<Notice>,
}

impl Settler {
    pub fn new(folder: Folder) -> Settler {
        let (tell, notices) = channel();
        Settler { folder, thread: None, tell, notices }
    }

    /// Has it settle all that is written by now.
    pub fn wake(&mut self) {
        let (folder, tell) = (self.folder.clone(), self.tell.clone());
        let settle = move || folder.settle(|notice| drop(tell.send(notice)));
        if self.thread.is_none() && !jobs::is_inline() {
            let ((wake, woken), settle) = (sync_channel(1), settle.clone());
            let thread = thread::Builder::new().name("kineo-saves".into());
            let thread = thread.spawn(move || woken.iter().for_each(|()| settle()));
            self.thread = thread.ok().map(|thread| (wake, thread));
        }
        match &self.thread {
            // If the channel is full, a round that has not begun will see this save too.
            Some((wake, _)) => _ = wake.try_send(()),
            None => settle(),
        }
    }

    pub fn wait(&mut self) {
        if let Some((wake, thread)) = self.thread.take() {
            drop(wake);
            let _ = thread.join();
        }
    }

    pub fn report(&self, warnings: &mut Warnings) {
        for notice in self.notices.try_iter() {
            match notice {
                Notice::SetAside { slot, fault, kept } => {
                    let kept = kept.display().to_string();
                    warnings.warn("save-set-aside", hash_name(&kept), || {
                        format!(
                            "the slot {slot:?} was saved over a file that could not be read \
                             ({fault}), which is kept as {kept}"
                        )
                    });
                }
                Notice::Failed(error) => warnings.warn("save-failed", error.kind() as u64, || {
                    format!("a save is written, but might not outlast a power cut: {error}")
                }),
            }
        }
    }
}

impl Drop for Settler {
    fn drop(&mut self) {
        self.wait();
    }
}
