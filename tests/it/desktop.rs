//! A virtual display of a test's own, with `duszek` playing on it.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use image::{Rgb, RgbImage};
use tempfile::TempDir;

/// Only a failing test waits this long, so it can allow for the busiest machine.
const PATIENCE: Duration = Duration::from_secs(60);

/// A red square that logs what happens to it.
pub const LEVEL: &str = r##"Level(
    size: (400, 300),
    game: "../test",
    vars: { "shots": 0, "best": 0, "luck": "random(0, 1000)" },
    saved: ["best"],
    sprites: {
        "hero": (collider: Box(size: (20, 20)), color: "red", behaviors: [TopDown(speed: 600), Confine], rules: [
            (on: Pressed("click"), do: [Set("self.x", "mouse.x"), Set("self.y", "mouse.y")]),
        ]),
    },
    place: [(sprite: "hero", at: (50, 50))],
    rules: [
        (on: Start, do: [Log("best is {best}")]),
        (on: Pressed("fire"), do: [Add("shots", 1), Add("best", 1), Log("shot {shots}")]),
        (on: Released("right"), do: [Log("let go")]),
        (on: Every(1), do: [Log("a second passed")]),
    ],
)"##;

pub const RED: [u8; 3] = [255, 0, 0];

/// Plays [`LEVEL`], as `level.ron`, until it shows.
pub fn playing(arguments: &str) -> Desktop {
    let mut desktop = Desktop::new();
    desktop.write("level.ron", LEVEL);
    desktop.play(arguments);
    desktop.until_pixel((50, 50), RED);
    desktop
}

/// A process that ends with its test.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

fn signal(process: &Child, name: &str) {
    _ = Command::new("sh").args(["-c", &format!("kill -{name} {}", process.id())]).status();
}

/// With no window manager, a window lies at the top left, so the screen's pixels are its own.
pub struct Desktop {
    game: Option<Process>,
    manager: Option<Process>,
    window: String,
    display: String,
    server: Child,
    /// The working folder, which also holds the screen's pixels, the terminal's text and the saved vars.
    folder: TempDir,
}

impl Desktop {
    pub fn new() -> Self {
        let folder = TempDir::new().unwrap();
        let mut server = Command::new("Xvfb")
            .args(["-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", "800x600x24", "-fbdir"])
            .arg(folder.path())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .expect("Xvfb is installed");
        let mut number = String::new();
        BufReader::new(server.stdout.as_mut().unwrap()).read_line(&mut number).unwrap();
        Self {
            game: None,
            manager: None,
            window: String::new(),
            display: format!(":{}", number.trim()),
            server,
            folder,
        }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    pub fn json(&self, name: &str) -> serde_json::Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    /// A program on this display and in this folder, with no way to the user's speakers or saved vars.
    pub fn command(&self, program: impl AsRef<OsStr>, arguments: &str) -> Command {
        let mut command = Command::new(program);
        command.args(arguments.split_whitespace()).current_dir(self.folder.path());
        command.env("DISPLAY", &self.display).env("WINIT_X11_SCALE_FACTOR", "1").env_remove("WAYLAND_DISPLAY");
        command
            .env("HOME", self.path(""))
            .env("XDG_RUNTIME_DIR", self.path(""))
            .env("XDG_DATA_HOME", self.path("data"));
        command.env("PULSE_SERVER", self.path("no-pulse")).env("ALSA_CONFIG_PATH", self.path("alsa.conf"));
        command.env_remove("CARGO_MANIFEST_DIR");
        command
    }

    /// `duszek` with these space-separated arguments.
    pub fn duszek(&self, arguments: &str) -> Command {
        self.command(env!("CARGO_BIN_EXE_duszek"), arguments)
    }

    /// Runs a command that should end by itself. Returns its exit status.
    pub fn finish(&mut self, command: Command) -> Option<i32> {
        self.spawn(command);
        self.exit_status().code()
    }

    /// Starts a window manager, which full screen and minimising need.
    pub fn manage(&mut self) {
        let manager = self
            .command("openbox", "--sm-disable --startup")
            .arg("touch managed")
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn();
        self.manager = Some(Process(manager.expect("openbox is installed")));
        self.until("the window manager", || self.path("managed").exists());
    }

    /// Makes the display say that it refreshes at this rate.
    pub fn refresh_at(&self, hertz: u32) {
        let mode = format!("--newmode rate {} 800 800 800 800 600 600 600 600", f64::from(800 * 600 * hertz) / 1e6);
        for step in [&mode, "--addmode screen rate", "--output screen --mode rate"] {
            assert!(self.command("xrandr", step).status().expect("xrandr is installed").success());
        }
    }

    fn spawn(&mut self, mut command: Command) -> u32 {
        let game = command.stderr(File::create(self.path("terminal")).unwrap()).spawn().unwrap();
        self.game.insert(Process(game)).0.id()
    }

    /// Starts a game, and gives its window the focus.
    pub fn play(&mut self, arguments: &str) {
        self.start(self.duszek(arguments));
    }

    pub fn start(&mut self, command: Command) {
        let search = format!("search --onlyvisible --pid {}", self.spawn(command));
        self.until("a window", || !self.xdotool(&search).is_empty());
        self.window = self.xdotool(&search);
        self.xdotool("windowfocus --sync WINDOW");
    }

    /// Runs space-separated xdotool commands, in which `WINDOW` is the game's.
    pub fn xdotool(&self, commands: &str) -> String {
        let commands = commands.replace("WINDOW", &self.window);
        let output = Command::new("xdotool").args(commands.split(' ')).env("DISPLAY", &self.display).output();
        String::from_utf8(output.expect("xdotool is installed").stdout).unwrap().trim().to_owned()
    }

    /// Presses Esc, and expects a clean exit.
    pub fn quit(&mut self) {
        self.xdotool("key Escape");
        assert!(self.exit_status().success(), "{}", self.terminal());
    }

    pub fn exit_status(&mut self) -> ExitStatus {
        let mut game = self.game.take().unwrap();
        self.until("the game to end", || game.0.try_wait().unwrap().is_some());
        game.0.wait().unwrap()
    }

    /// Sends the game a signal, such as `INT`.
    pub fn signal(&self, name: &str) {
        signal(&self.game.as_ref().unwrap().0, name);
    }

    /// Ends the game without a chance to tidy up.
    pub fn kill(&mut self) {
        self.game = None;
    }

    /// What the game has written to standard error.
    pub fn terminal(&self) -> String {
        self.read("terminal")
    }

    /// What the display shows, from the XWD file that the server draws into.
    pub fn screen(&self) -> RgbImage {
        let bytes = fs::read(self.path("Xvfb_screen0")).unwrap();
        let field = |index: usize| u32::from_be_bytes(bytes[4 * index..][..4].try_into().unwrap());
        let (header, width, height, row, colours) = (field(0), field(4), field(5), field(12), field(19));
        let start = header + 12 * colours;
        RgbImage::from_fn(width, height, |x, y| {
            let bgr = &bytes[(start + y * row + 4 * x) as usize..];
            Rgb([bgr[2], bgr[1], bgr[0]])
        })
    }

    #[track_caller]
    pub fn until(&self, awaited: &str, mut is_so: impl FnMut() -> bool) {
        let deadline = Instant::now() + PATIENCE;
        while !is_so() {
            assert!(Instant::now() < deadline, "waited in vain for {awaited}; the terminal says:\n{}", self.terminal());
            sleep(Duration::from_millis(20));
        }
    }

    #[track_caller]
    pub fn until_pixel(&self, (x, y): (u32, u32), colour: [u8; 3]) {
        self.until(&format!("{colour:?} at ({x}, {y})"), || self.screen()[(x, y)].0 == colour);
    }

    #[track_caller]
    pub fn until_said(&self, words: &str) {
        self.until(&format!("the words `{words}`"), || self.terminal().contains(words));
    }
}

impl Drop for Desktop {
    fn drop(&mut self) {
        (self.game, self.manager) = (None, None);
        // Asked rather than killed, the server removes its socket.
        signal(&self.server, "TERM");
        _ = self.server.wait();
    }
}
