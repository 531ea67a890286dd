//! How a WAV file's samples are coded, from its `fmt ` chunk.

use symphonia::core::audio::Position;
use symphonia::core::codecs::audio::AudioCodecId;
use symphonia::core::codecs::audio::well_known::*;

use super::chunks::Fields;
use crate::fault::{Fault, Result};
use crate::formats::sound::foreign;
use crate::formats::sound::layout::check_rate;

const PCM: u16 = 0x0001;
const MS_ADPCM: u16 = 0x0002;
const FLOAT: u16 = 0x0003;
const A_LAW: u16 = 0x0006;
const MU_LAW: u16 = 0x0007;
const IMA_ADPCM: u16 = 0x0011;
pub const MP3: u16 = 0x0055;
const EXTENSIBLE: u16 = 0xfffe;

/// The loudspeakers of a file that names none, by its number of channels: mono, stereo, 3.0, quad,
/// 5.0, 5.1, 6.1 and 7.1.
const USUAL_MASKS: [u32; 8] = [0x4, 0x3, 0x7, 0x33, 0x37, 0x3f, 0x70f, 0x63f];

#[derive(Clone, Copy)]
pub struct Format {
    pub codec: AudioCodecId,
    pub rate: u32,
    pub positions: Position,
    /// The bytes that are decoded together: one sample of each channel, or an ADPCM block.
    pub block: usize,
}

/// The codec's number. An extensible format has it at the start of a GUID.
pub fn tag(fields: Fields) -> Option<u16> {
    match fields.u16(0)? {
        EXTENSIBLE => fields.u16(24),
        tag => Some(tag),
    }
}

impl Format {
    pub fn of(fields: Fields) -> Result<Format> {
        let read = || {
            Some((tag(fields)?, fields.u16(2)?, fields.u32(4)?, fields.u16(12)?, fields.u16(14)?))
        };
        let (tag, channels, rate, align, bits) =
            read().ok_or_else(|| Fault::malformed("its fmt chunk is cut short"))?;
        let (channels, align) = (usize::from(channels), usize::from(align));
        let is_extensible = fields.u16(0) == Some(EXTENSIBLE);
        if is_extensible && channels > 2 && fields.u16(28) == Some(0x0721) {
            return Err(foreign::refusal("an Ambisonic WAV"));
        }
        // Samples of 12 or 20 bits fill the top of whole bytes. Three bytes in four are another
        // matter: the programs that write them disagree on what they hold.
        let width = usize::from(bits.div_ceil(8));
        if width == 3 && align == 4 * channels && channels > 0 {
            return Err(foreign::refusal("a WAV with 24 bits in each 32"));
        }
        let ordered = |little, big| if fields.is_big_endian { big } else { little };
        let codec = match (tag, width) {
            (PCM, 1) => CODEC_ID_PCM_U8,
            (PCM, 2) => ordered(CODEC_ID_PCM_S16LE, CODEC_ID_PCM_S16BE),
            (PCM, 3) => ordered(CODEC_ID_PCM_S24LE, CODEC_ID_PCM_S24BE),
            (PCM, 4) => ordered(CODEC_ID_PCM_S32LE, CODEC_ID_PCM_S32BE),
            (FLOAT, 4) => ordered(CODEC_ID_PCM_F32LE, CODEC_ID_PCM_F32BE),
            (FLOAT, 8) => ordered(CODEC_ID_PCM_F64LE, CODEC_ID_PCM_F64BE),
            (A_LAW, 1) => CODEC_ID_PCM_ALAW,
            (MU_LAW, 1) => CODEC_ID_PCM_MULAW,
            (MS_ADPCM, _) if bits == 4 && channels <= 2 => CODEC_ID_ADPCM_MS,
            (IMA_ADPCM, _) if bits == 4 && channels <= 2 => CODEC_ID_ADPCM_IMA_WAV,
            (MS_ADPCM | IMA_ADPCM, _) => {
                let what = format!("{bits}-bit ADPCM with {channels} channels");
                return Err(foreign::refusal(&what));
            }
            (PCM | FLOAT | A_LAW | MU_LAW, _) => {
                return Err(foreign::refusal(&format!("a WAV of {bits}-bit samples")));
            }
            _ => return Err(foreign::refusal(&foreign::in_wav(tag))),
        };
        check_rate(rate)?;
        let positions = positions(channels, fields.u32(20).filter(|_| is_extensible))?;
        // The block size of PCM follows from the other fields, and is often wrong.
        let block = if [MS_ADPCM, IMA_ADPCM].contains(&tag) { align } else { width * channels };
        let format = Format { codec, rate, positions, block };
        match format.samples_in_block(block) {
            0 => Err(Fault::malformed(format!("its blocks of {block} bytes hold no samples"))),
            _ => Ok(format),
        }
    }

    /// How many samples the first `size` bytes of a block hold.
    pub fn samples_in_block(self, size: usize) -> usize {
        let channels = self.positions.bits().count_ones() as usize;
        // A block's header holds its first samples, and each byte after it two values.
        let past = |header: usize| size.checked_sub(header * channels);
        match self.codec {
            CODEC_ID_ADPCM_MS => past(7).map_or(0, |rest| 2 + rest * 2 / channels),
            // Two channels take turns, with four bytes each.
            CODEC_ID_ADPCM_IMA_WAV if channels == 2 => past(4).map_or(0, |rest| 1 + rest / 8 * 8),
            CODEC_ID_ADPCM_IMA_WAV => past(4).map_or(0, |rest| 1 + rest * 2),
            _ => size / self.block,
        }
    }
}

/// The channels go to the loudspeakers of the mask, from its lowest bit up.
fn positions(channels: usize, mask: Option<u32>) -> Result<Position> {
    let named = mask.and_then(Position::from_wave_channel_mask);
    let usual = USUAL_MASKS.get(channels.wrapping_sub(1)).copied();
    let positions = named.filter(|it| channels > 0 && it.iter().count() >= channels);
    match positions.or_else(|| Position::from_wave_channel_mask(usual?)) {
        Some(positions) => Ok(positions.iter().take(channels).collect()),
        None => Err(Fault::unsupported(format!(
            "it has {channels} channels, and does not say where they sound; save it as stereo"
        ))),
    }
}
