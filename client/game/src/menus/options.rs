//! The settings' screen: what is on each tab, and how each dial turns.

use std::ops::RangeInclusive;

use super::page::{Act, Cell, Face, Frame, Page, Row};
use super::state::Menu;
use crate::player::Keycaps;
use crate::quality::Quality;
use crate::settings::{Action, FIELDS_OF_VIEW, Place, SENSITIVITIES, Settings, VOLUMES};

const QUALITIES: [Quality; 3] = [Quality::Low, Quality::Medium, Quality::High];
const WINDOW_SIZES: [(u32, u32); 6] =
    [(960, 540), (1280, 720), (1600, 900), (1920, 1080), (2560, 1440), (3840, 2160)];
pub const HORDES: [u32; 5] = [200, 500, 1000, 2000, 5000];

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Tab {
    #[default]
    Game,
    Video,
    Sound,
    Controls,
}

/// Of actions, few enough for one screen.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Group {
    #[default]
    Moving,
    Looking,
    Fighting,
    Kit,
    Items,
    Team,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Dial {
    Sensitivity,
    StickSensitivity,
    Invert,
    ThirdPerson,
    Hints,
    FieldOfView,
    Quality,
    FullScreen,
    WindowSize,
    Vsync,
    Master,
    Effects,
    Ambience,
    Horde,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Turn {
    /// So many notches up.
    By(i32),
    /// To a share of a slider's way.
    To(f32),
}

/// The value behind a dial.
enum Knob<'a> {
    /// With its range, its notch, and how it is written.
    Number(&'a mut f32, RangeInclusive<f32>, f32, fn(f32) -> String),
    /// With its words for off and on.
    Switch(&'a mut bool, [&'static str; 2]),
    Quality(&'a mut Quality),
    Size(&'a mut u32, &'a mut u32),
    Horde(&'a mut u32),
}

impl Tab {
    pub const ALL: [Tab; 4] = [Tab::Game, Tab::Video, Tab::Sound, Tab::Controls];

    fn dials(self) -> &'static [Dial] {
        use Dial::*;
        match self {
            Tab::Game => &[Sensitivity, StickSensitivity, Invert, ThirdPerson, Hints],
            Tab::Video => &[Quality, FieldOfView, FullScreen, WindowSize, Vsync],
            Tab::Sound => &[Master, Effects, Ambience],
            Tab::Controls => &[],
        }
    }
}

impl Group {
    pub const ALL: [Group; 6] =
        [Group::Moving, Group::Looking, Group::Fighting, Group::Kit, Group::Items, Group::Team];

    pub fn actions(self) -> Vec<Action> {
        use Action::*;
        match self {
            Group::Moving => vec![Forward, Back, Left, Right, Jump, Sprint, Crouch],
            Group::Looking => vec![TurnLeft, TurnRight, LookUp, LookDown, View],
            Group::Fighting => {
                [Fire, Reload, Use].into_iter().chain((1..=4).map(Ability)).collect()
            }
            Group::Kit => {
                vec![OtherGun, NextWeapon, PreviousWeapon, Drop, ChoosePowerUp, UsePowerUp]
            }
            Group::Items => (1..=9).map(Item).collect(),
            Group::Team => vec![Chat, Ping, Scores, Map, Network, Sketch],
        }
    }
}

impl Dial {
    /// Its label, and the help for it.
    pub fn words(self) -> (&'static str, &'static str) {
        match self {
            Dial::Sensitivity => ("Mouse sensitivity", "How far the view turns with the mouse."),
            Dial::StickSensitivity => ("Stick sensitivity", "How fast a gamepad turns the view."),
            Dial::Invert => ("Invert looking", "Push forwards to look down."),
            Dial::ThirdPerson => ("View", "Through your own eyes, or over your shoulder."),
            Dial::Hints => ("Hints", "They teach the controls, each one once."),
            Dial::FieldOfView => ("Field of view", "From the top of the picture to the bottom."),
            Dial::Quality => ("Quality", "Shadows and smooth edges cost frames."),
            Dial::FullScreen => ("Display", "Full screen takes the screen at its own size."),
            Dial::WindowSize => ("Window size", "A window is kept within the screen."),
            Dial::Vsync => ("Vertical sync", "Off answers a little sooner, and may tear."),
            Dial::Master => ("Volume", "How loud the whole game is."),
            Dial::Effects => ("Effects", "Guns, blows, steps and voices."),
            Dial::Ambience => ("Ambience", "The sounds of the land."),
            Dial::Horde => (
                "Size of the endless horde",
                "So many are alive at once. A siege has its own waves.",
            ),
        }
    }

    fn knob<'a>(self, it: &'a mut Settings, horde: &'a mut u32) -> Knob<'a> {
        let times = |value| Knob::Number(value, SENSITIVITIES, 0.1, |it| format!("{it:.1}"));
        let volume = |value| Knob::Number(value, VOLUMES, 0.05, |it| format!("{:.0}%", it * 100.0));
        let switch = |value| Knob::Switch(value, ["Off", "On"]);
        match self {
            Dial::Sensitivity => times(&mut it.sensitivity),
            Dial::StickSensitivity => times(&mut it.stick_sensitivity),
            Dial::Invert => switch(&mut it.invert_look),
            Dial::ThirdPerson => {
                Knob::Switch(&mut it.third_person, ["First person", "Third person"])
            }
            Dial::Hints => switch(&mut it.hints),
            Dial::FieldOfView => {
                Knob::Number(&mut it.field_of_view, FIELDS_OF_VIEW, 1.0, |it| format!("{it:.0}°"))
            }
            Dial::Quality => Knob::Quality(&mut it.quality),
            Dial::FullScreen => Knob::Switch(&mut it.full_screen, ["Window", "Full screen"]),
            Dial::WindowSize => Knob::Size(&mut it.window_width, &mut it.window_height),
            Dial::Vsync => switch(&mut it.vsync),
            Dial::Master => volume(&mut it.master_volume),
            Dial::Effects => volume(&mut it.effects_volume),
            Dial::Ambience => volume(&mut it.ambience_volume),
            Dial::Horde => Knob::Horde(horde),
        }
    }

    pub fn row(self, settings: &Settings, mut horde: u32) -> Row {
        let face = match self.knob(&mut settings.clone(), &mut horde) {
            Knob::Number(value, range, _, write) => Face::Slider(
                write(*value),
                (*value - range.start()) / (range.end() - range.start()),
            ),
            Knob::Switch(is_on, words) => Face::Choice(words[usize::from(*is_on)].into()),
            Knob::Quality(quality) => Face::Choice(format!("{quality:?}")),
            Knob::Size(width, height) => Face::Choice(format!("{width} × {height}")),
            Knob::Horde(count) => Face::Choice(format!("{count} monsters")),
        };
        Row::labelled(self.words().0, Cell(face, Act::Turn(self)))
    }

    pub fn turn(self, turn: Turn, settings: &mut Settings, horde: &mut u32) {
        match (self.knob(settings, horde), turn) {
            (Knob::Number(value, range, notch, _), _) => {
                let (least, most) = range.into_inner();
                let wanted = match turn {
                    Turn::By(notches) => *value + notch * notches as f32,
                    Turn::To(share) => least + (most - least) * share,
                };
                *value = ((wanted / notch).round() / notch.recip().round()).clamp(least, most);
            }
            (_, Turn::To(_)) => {}
            (Knob::Switch(is_on, _), _) => *is_on ^= true,
            (Knob::Quality(quality), Turn::By(by)) => *quality = round(&QUALITIES, *quality, by),
            (Knob::Size(width, height), Turn::By(by)) => {
                (*width, *height) = round(&WINDOW_SIZES, (*width, *height), by);
            }
            (Knob::Horde(count), Turn::By(by)) => *count = round(&HORDES, *count, by),
        }
    }
}

/// So many places on round a ring. What is not in it counts as the first.
pub fn round<T: Copy + PartialEq>(ring: &[T], from: T, by: i32) -> T {
    let place = ring.iter().position(|it| *it == from).unwrap_or_default();
    ring[(place as i32 + by).rem_euclid(ring.len() as i32) as usize]
}

pub fn page(menu: &Menu, settings: &Settings, keycaps: &Keycaps) -> Page {
    let tab = |tab| Cell(Face::Tab(format!("{tab:?}"), tab == menu.tab), Act::Show(tab));
    let mut rows = vec![Row::of(Tab::ALL.map(tab))];
    rows.extend(menu.tab.dials().iter().map(|dial| dial.row(settings, menu.horde)));
    let mut last = vec![Cell::button("Back", Act::Back)];
    match menu.tab {
        Tab::Game => last.push(Cell::button("Show the hints again", Act::ResetHints)),
        Tab::Controls => {
            let group =
                |it| Cell(Face::Tab(format!("{it:?}"), it == menu.group), Act::ShowGroup(it));
            rows.push(Row::of(Group::ALL.map(group)));
            rows.extend(menu.group.actions().into_iter().map(|action| {
                let cell = |place| {
                    let name = match settings.controls.at(action, place) {
                        _ if menu.awaited == Some((action, place)) => "Press...".into(),
                        Some(binding) if binding.is_pad() => {
                            format!("Pad {}", keycaps.name(binding))
                        }
                        Some(binding) => keycaps.name(binding),
                        None => String::new(),
                    };
                    Cell(Face::Key(name), Act::Bind(action, place))
                };
                Row { label: action.title(), cells: Place::ALL.map(cell).into() }
            }));
            last.push(Cell::button("Restore the usual controls", Act::ResetControls));
        }
        Tab::Video | Tab::Sound => {}
    }
    rows.push(Row::of(last));
    Page { frame: Frame::Sheet, title: "Settings".into(), rows, ..Page::default() }
}
