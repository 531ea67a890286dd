//! Samples as a WAV file.

/// A 16-bit stereo file of `rate` samples a second. The format holds fewer than 2³⁰ samples.
pub fn wav(samples: &[[f32; 2]], rate: u32) -> Vec<u8> {
    let size = samples.len() as u32 * 4;
    let (pcm, channels, sample_size, bits) = (1_u16, 2_u16, 4_u16, 16_u16);
    let header: [&[u8]; 12] = [
        b"RIFF",
        &(36 + size).to_le_bytes(),
        b"WAVEfmt ",
        &16_u32.to_le_bytes(),
        &pcm.to_le_bytes(),
        &channels.to_le_bytes(),
        &rate.to_le_bytes(),
        &(rate * 4).to_le_bytes(),
        &sample_size.to_le_bytes(),
        &bits.to_le_bytes(),
        b"data",
        &size.to_le_bytes(),
    ];
    let mut file = header.concat();
    let values = samples.as_flattened().iter();
    file.extend(values.flat_map(|value| ((value * 32768.0).round() as i16).to_le_bytes()));
    file
}
