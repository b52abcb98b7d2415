//! Speaks the bot protocol, so that a bot is one function.
#![allow(dead_code)]

use crate::json::Json;

/// One decision, and all that the bot knows when making it.
#[derive(Default)]
pub struct Turn {
    /// The index of this move in the match's record.
    pub number: usize,
    /// The table as this seat sees it.
    pub view: Json,
    /// The moves to choose from.
    pub legal: Vec<String>,
    /// What happened since the bot was last asked.
    pub events: Vec<Json>,
    /// CPU time left.
    pub time_ms: i64,
    pub seat: usize,
    pub players: usize,
    /// The whole start message: game, rules, components and clock.
    pub start: Json,
    /// Seeded by the match.
    pub rng: Rng,
}

/// SplitMix64, since the standard library has no random numbers.
#[derive(Default)]
pub struct Rng(u64);

impl Rng {
    pub fn next_u64(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        mixed ^ (mixed >> 31)
    }

    /// A number in `0..limit`.
    pub fn below(&mut self, limit: usize) -> usize {
        (self.next_u64() % limit as u64) as usize
    }
}

/// Plays one match over standard input and output. Whatever the bot prints goes to its private log.
pub fn run(mut choose: impl FnMut(&mut Turn) -> String) {
    let mut turn = Turn::default();
    for line in std::io::stdin().lines() {
        let message = Json::parse(&line.expect("standard input is readable"));
        match message["type"].text() {
            "start" => {
                turn.seat = message["seat"].integer() as usize;
                turn.players = message["players"].integer() as usize;
                turn.rng = Rng(message["seed"].integer() as u64);
                turn.start = message;
                reply(r#"{"ready": true}"#);
            }
            "turn" => {
                turn.number = message["turn"].integer() as usize;
                turn.view = message["view"].clone();
                turn.legal = message["legal"].items().iter().map(|item| item.text().to_owned()).collect();
                turn.events = message["events"].items().to_vec();
                turn.time_ms = message["time_ms"].integer();
                let choice = Json::Text(choose(&mut turn));
                reply(&format!(r#"{{"turn": {}, "move": {choice}}}"#, message["turn"]));
            }
            "end" => return,
            _ => {}
        }
    }
}

/// Starts a new line first, in case the bot left one unfinished with `print!`.
fn reply(line: &str) {
    println!("\n{line}");
}
