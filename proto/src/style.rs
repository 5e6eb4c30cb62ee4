//! The colours of a [`Style`](crate::v1::Style), which travel as plain numbers.

const INDEXED: u32 = 0x100_0000;
const RGB: u32 = 0x200_0000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Color {
    #[default]
    Default,
    Indexed(u8),
    Rgb(u8, u8, u8),
}

impl From<u32> for Color {
    fn from(wire: u32) -> Self {
        let [_, red, green, blue] = wire.to_be_bytes();
        match wire & 0xff00_0000 {
            INDEXED => Self::Indexed(blue),
            RGB => Self::Rgb(red, green, blue),
            _ => Self::Default,
        }
    }
}

impl From<Color> for u32 {
    fn from(color: Color) -> Self {
        match color {
            Color::Default => 0,
            Color::Indexed(index) => INDEXED | u32::from(index),
            Color::Rgb(red, green, blue) => RGB | u32::from_be_bytes([0, red, green, blue]),
        }
    }
}
