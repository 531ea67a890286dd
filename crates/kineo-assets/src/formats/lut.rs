//! Reads a `.cube` file's lookup table, as the strip of squares that colour grading takes.

use kineo_core::math::color::srgb_to_linear;

use crate::fault::{Fault, Result};
use crate::texture::Texture;

/// The strip is as wide as the square of this, which is the longest side of an image.
const LARGEST: usize = 128;

pub(crate) fn decode(name: &str, text: &str) -> Result<Texture> {
    let mut table = Table::default();
    for (number, line) in (1..).zip(text.lines()) {
        table.read(line).map_err(|fault| fault.at(format_args!("line {number}")))?;
    }
    let Table { side: Some(side), colors } = table else {
        return Err(Fault::malformed("it has no LUT_3D_SIZE line"));
    };
    if colors.len() < side.pow(3) {
        return Err(Fault::malformed(format!(
            "it is cut short: it has {} of the {} colours that its LUT_3D_SIZE calls for",
            colors.len(),
            side.pow(3)
        )));
    }
    // In the file red changes fastest, and then green. In the strip a row has one green.
    let rows = (0..side).flat_map(|green| (0..side).map(move |blue| blue * side + green));
    let texels = rows.flat_map(|row| &colors[row * side..][..side]);
    let linear: Vec<_> = texels.map(|it| it.map(|it| srgb_to_linear(it.clamp(0.0, 1.0)))).collect();
    Ok(crate::texture::hdr::texture(name, ((side * side) as u32, side as u32), &linear))
}

#[derive(Default)]
struct Table {
    side: Option<usize>,
    colors: Vec<[f32; 3]>,
}

impl Table {
    fn read(&mut self, line: &str) -> Result<()> {
        let mut words = line.split('#').next().unwrap_or_default().split_whitespace();
        let all = words.clone();
        match words.next().map(str::to_ascii_uppercase).as_deref() {
            None | Some("TITLE") => Ok(()),
            Some("LUT_3D_SIZE") => self.set_side(numbers(words)?),
            Some("DOMAIN_MIN") => check_range(numbers(words)? == [0.0; 3]),
            Some("DOMAIN_MAX") => check_range(numbers(words)? == [1.0; 3]),
            Some("LUT_3D_INPUT_RANGE") => check_range(numbers(words)? == [0.0, 1.0]),
            Some("LUT_1D_SIZE") => {
                Err(Fault::unsupported("it has a 1D table; export it as a 3D LUT alone"))
            }
            Some("LUT_IN_VIDEO_RANGE" | "LUT_OUT_VIDEO_RANGE") => {
                Err(Fault::unsupported("it is for video levels; export it with full range"))
            }
            Some(_) => self.push(numbers(all)?),
        }
    }

    fn set_side(&mut self, [side]: [f32; 1]) -> Result<()> {
        if side.fract() != 0.0 || !(2.0..=LARGEST as f32).contains(&side) {
            let cause =
                format!("LUT_3D_SIZE is {side}, and must be a whole number from 2 to {LARGEST}");
            return Err(Fault::malformed(cause));
        }
        match self.side.replace(side as usize) {
            Some(_) => Err(Fault::malformed("it has a second LUT_3D_SIZE")),
            None => Ok(()),
        }
    }

    fn push(&mut self, color: [f32; 3]) -> Result<()> {
        let side =
            self.side.ok_or_else(|| Fault::malformed("a colour comes before LUT_3D_SIZE"))?;
        if self.colors.len() == side.pow(3) {
            return Err(Fault::malformed("it has more colours than its LUT_3D_SIZE calls for"));
        }
        self.colors.push(color);
        Ok(())
    }
}

fn check_range(is_unit: bool) -> Result<()> {
    let cause = "its input does not range from 0 to 1; export it for sRGB or Rec. 709";
    if is_unit { Ok(()) } else { Err(Fault::unsupported(cause)) }
}

fn numbers<'a, const N: usize>(mut words: impl Iterator<Item = &'a str>) -> Result<[f32; N]> {
    let wrong_count = || Fault::malformed(format!("expected {N} numbers on the line"));
    let mut numbers = [0.0; N];
    for number in &mut numbers {
        let word = words.next().ok_or_else(wrong_count)?;
        *number = word.parse().ok().filter(|it: &f32| it.is_finite()).ok_or_else(|| {
            let start: String = word.chars().take(40).collect();
            Fault::malformed(format!("{start:?} is neither a number nor a keyword of the format"))
        })?;
    }
    words.next().map_or(Ok(numbers), |_| Err(wrong_count()))
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;
    use crate::texture::mipmap::read_half;

    const IDENTITY: &str = "0 0 0\n1 0 0\n0 1 0\n1 1 0\n0 0 1\n1 0 1\n0 1 1\n1 1 1\n";

    #[test]
    fn red_runs_right_green_down_and_blue_from_square_to_square() {
        let text =
            format!("# note\nTITLE \"a # b\"\nLUT_3D_SIZE 2\nDOMAIN_MAX 1.0 1 1e0\n\n{IDENTITY}");
        let texture = decode("", &text).unwrap();
        let texels = texture.levels[0].as_chunks().0.iter().map(|it| read_half(*it).truncate());
        let top = [Vec3::ZERO, Vec3::X, Vec3::Z, Vec3::X + Vec3::Z];
        assert_eq!(texture.size, (4, 2));
        assert_eq!(texels.collect::<Vec<_>>(), [top, top.map(|it| it + Vec3::Y)].concat());
    }

    #[test]
    fn an_error_names_its_line_and_cause() {
        for (text, expected) in [
            (String::new(), "it has no LUT_3D_SIZE"),
            (IDENTITY.into(), "line 1: a colour comes before"),
            ("\r\nLUT_3D_SIZE 129".into(), "line 2: LUT_3D_SIZE is 129"),
            ("LUT_1D_SIZE 2".into(), "line 1: it has a 1D table"),
            ("DOMAIN_MAX 4 4 4".into(), "line 1: its input does not range from 0 to 1"),
            ("LUT_3D_SIZE 2\n0,5 0 0".into(), "line 2: \"0,5\" is neither"),
            ("LUT_3D_SIZE 2\n0 nan 0".into(), "line 2: \"nan\" is neither"),
            ("LUT_3D_SIZE 2\n0 0".into(), "line 2: expected 3 numbers"),
            (format!("LUT_3D_SIZE 3\n{IDENTITY}"), "it is cut short: it has 8 of the 27"),
            (format!("LUT_3D_SIZE 2\n{IDENTITY}1 1 1"), "line 10: it has more colours"),
        ] {
            let cause = decode("", &text).unwrap_err().cause;
            assert!(cause.starts_with(expected), "{cause}");
        }
    }
}
