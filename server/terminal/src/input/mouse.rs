//! Mouse reports in each of xterm's encodings.

use herdr_proto::keys::{ALT, CTRL, SHIFT};
use herdr_proto::v1::{self as pb, MouseAction, MouseButton, NamedKey};

use crate::modes::Modes;

/// How many arrow keys stand for one notch of the wheel.
const ARROWS_PER_NOTCH: usize = 3;
const NO_BUTTON: u32 = 3;
const MOTION: u32 = 32;
const WHEEL: u32 = 64;

pub fn encode(event: &pb::Mouse, modes: &Modes, cell_pixels: (usize, usize), out: &mut Vec<u8>) {
    let action = event.action();
    let button = match event.button() {
        MouseButton::Unspecified => NO_BUTTON,
        MouseButton::Left => 0,
        MouseButton::Middle => 1,
        MouseButton::Right => 2,
        MouseButton::WheelUp => WHEEL,
        MouseButton::WheelDown => WHEEL + 1,
        MouseButton::WheelLeft => WHEEL + 2,
        MouseButton::WheelRight => WHEEL + 3,
    };
    if modes.wheel_is_arrows() && action == MouseAction::Unspecified && button & !1 == WHEEL {
        let arrow = pb::Key::named(if button == WHEEL { NamedKey::Up } else { NamedKey::Down });
        return (0..ARROWS_PER_NOTCH).for_each(|_| super::key::encode(&arrow, modes, out));
    }
    let wanted = match action {
        MouseAction::Unspecified => modes.mouse != 0 && button != NO_BUTTON,
        MouseAction::Release => modes.mouse >= 1000 && button < WHEEL,
        MouseAction::Move => modes.mouse == 1003 || (modes.mouse == 1002 && button != NO_BUTTON),
    };
    if !wanted {
        return;
    }

    let held = if modes.mouse == 9 { 0 } else { event.modifiers & (SHIFT | ALT | CTRL) };
    let extras = held << 2 | if action == MouseAction::Move { MOTION } else { 0 };
    let released = action == MouseAction::Release;
    let (col, row) = (event.col.min(u16::MAX.into()), event.row.min(u16::MAX.into()));
    let sgr =
        |x: u32, y: u32| format!("\x1b[<{};{x};{y}{}", button | extras, if released { 'm' } else { 'M' });
    // Only the SGR encodings say which button was released.
    let old = [32 + (extras | if released { NO_BUTTON } else { button }), 33 + col, 33 + row];
    match modes.mouse_encoding {
        1006 => out.extend(sgr(col + 1, row + 1).bytes()),
        1016 => {
            let middle = |cell: u32, pixels: usize| cell * pixels as u32 + pixels as u32 / 2;
            out.extend(sgr(middle(col, cell_pixels.0), middle(row, cell_pixels.1)).bytes());
        }
        1015 => out.extend(format!("\x1b[{};{};{}M", old[0], col + 1, row + 1).bytes()),
        1005 if old.iter().all(|&value| value < 0x800) => {
            out.extend(
                "\x1b[M".chars().chain(old.into_iter().flat_map(char::from_u32)).collect::<String>().bytes(),
            );
        }
        0 if old.iter().all(|&value| value < 0x100) => {
            out.extend(b"\x1b[M".iter().chain(&old.map(|value| value as u8)))
        }
        _ => {}
    }
}
