use crate::scenario::link::{self, Gallery};
use crate::scenario::{Value, document, edit, set};
use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::{SMALL, replaced, scenarios_in};

const GALLERY: &Gallery = &[("other", "format = 1\n"), ("small", SMALL)];

fn changed(changes: &[(&str, &str)]) -> String {
    let changes: Vec<_> =
        changes.iter().map(|&(name, written)| (name, Value::from_written(written))).collect();
    set(SMALL, &changes).unwrap()
}

fn read(address: &str) -> String {
    link::read(address, GALLERY).unwrap_or_else(|problem| panic!("{address}: {problem}")).expect(address)
}

fn refused(address: &str) -> String {
    link::read(address, GALLERY).expect_err(address).message.clone()
}

#[test]
fn a_changed_entry_gives_a_readable_link() {
    for (text, wanted) in [
        (SMALL.to_string(), "example=small"),
        (changed(&[("alpha", "0.05")]), "example=small&alpha=0.05"),
        (changed(&[("flip", "0.1"), ("seed", "7"), ("x0", "-2")]), "example=small&flip=0.1&x0=-2&seed=7"),
        (changed(&[("g", "y + exp(x)")]), "example=small&g=y%20%2B%20exp%28x%29"),
        (changed(&[("theme", "dark"), ("extrapolate", "true")]), "example=small&theme=dark&extrapolate=true"),
        (changed(&[("noise.1.values.u", "[0,1]")]), "example=small&noise.1.values.u=%5B0,1%5D"),
        (edit(SMALL, "params.flip.max", None).unwrap(), "example=small&unset=params.flip.max"),
    ] {
        assert_eq!(link::write(&text, GALLERY).unwrap(), wanted);
        assert_eq!(read(wanted), text);
    }
}

#[test]
fn a_file_from_windows_has_the_same_link() {
    for text in [SMALL.to_string(), changed(&[("alpha", "0.05")]), replaced("# fast", "# my note")] {
        let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        assert_eq!(link::write(&windows, GALLERY), link::write(&text, GALLERY));
    }
}

#[test]
fn what_a_readable_link_cannot_say_is_packed() {
    let texts = [
        replaced("# fast", "# my note"),
        changed(&[("title", "R&D, 50% #1")]),
        replaced("x0 = 0", "x0 = [0,"),
        "# only a comment".into(),
    ];
    for text in texts {
        let written = link::write(&text, GALLERY).unwrap();
        assert!(written.strip_prefix("s=").unwrap().bytes().all(|byte| byte.is_ascii_alphanumeric()));
        assert_eq!(read(&written), text);
    }
}

#[test]
fn typed_models_pack_into_a_thousand_characters() {
    for (name, text) in scenarios_in("tests/cases") {
        assert!(link::write(&text, &[]).unwrap().len() < 1_000, "{name}");
    }
}

#[test]
fn links_survive_their_journey() {
    let encoded = |text: &str| {
        let escape = |letter: char| {
            if "%=&#,".contains(letter) { format!("%{:02x}", letter as u8) } else { letter.into() }
        };
        text.chars().map(escape).collect::<String>()
    };
    for text in [
        changed(&[("g", "y - exp(-x)"), ("alpha_power", "0.5")]),
        changed(&[("g", "sin(y)")]),
        replaced("# fast", ""),
    ] {
        let state = link::write(&text, GALLERY).unwrap();
        let whole = format!("https://example.org/a/index.html#{state}");
        let mut journeys = vec![
            whole.replace('#', "?"),
            whole.replace('#', "?utm_source=mail#"),
            whole.replace('#', "?fbclid=1&"),
            whole.replace('#', "?") + "#figure-2",
            whole.replace('&', "&amp;"),
            whole.replace('%', "\\%").replace('#', "\\#").replace('&', "\\&").replace('_', "\\_"),
            encoded(&whole),
            encoded(&encoded(&whole)),
            format!("#{state}"),
            format!("{whole}&"),
            format!("{whole}&amp;"),
            format!("{whole}?utm_source=mail&utm_term=&ref=notes"),
            format!("{whole}&?fbclid=1"),
            whole.replace('#', "?lang=fr#") + "?utm_source=mail",
            whole.replace('#', "?") + "?utm_source=mail",
            encoded(&format!("{whole}?utm_source=mail&utm_medium=list")),
        ];
        journeys.extend(
            [".", ",", ").", "?", "!", ";", "]", "\"", "”.", ">", "**", " \n"]
                .map(|end| format!("{whole}{end}")),
        );
        journeys.iter().for_each(|address| assert_eq!(read(address), text, "{address}"));
    }
    assert_eq!(read("#example=small&g=(y+x)*(y-1))."), changed(&[("g", "(y+x)*(y-1)")]));
}

#[test]
fn an_address_with_no_scenario_is_not_an_error() {
    for address in
        ["", "https://example.org/", "https://example.org/?utm_source=mail", "index.html#main", "#"]
    {
        assert_eq!(link::read(address, GALLERY), Ok(None), "{address}");
    }
}

#[test]
fn a_packed_link_that_is_cut_or_has_a_wrong_letter_says_so() {
    let whole = format!("#{}", link::write(SMALL, &[]).unwrap());
    for end in 2..whole.len() {
        assert!(refused(&whole[..end]).contains("cut"), "{end}");
    }
    for at in 4..whole.len() {
        let letter = if &whole[at..=at] == "a" { "b" } else { "a" };
        let outcome = link::read(&format!("{}{letter}{}", &whole[..at], &whole[at + 1..]), GALLERY);
        assert!(outcome.is_err() || outcome == Ok(Some(SMALL.into())), "{at}");
    }
}

#[test]
fn a_readable_link_that_is_cut_says_so_where_that_shows() {
    for end in ["exam", "example=", "example=sma", "example=small&alp", "example=small&alpha="] {
        assert!(refused(&format!("index.html#{end}")).contains("cut"), "{end}");
    }
    for end in ["alpha=0.0", "g=y%2", "g=%CE", "alpa=1"] {
        assert!(refused(&format!("#example=small&{end}")).contains("cut"), "{end}");
    }
    assert!(refused("#alpha=0.05").contains("no example"));
    assert!(refused("#s=file").contains("file"));
}

#[test]
fn a_link_that_unpacks_past_the_limit_is_refused() {
    let compressed = miniz_oxide::deflate::compress_to_vec_zlib(&vec![b' '; 20_000_000], 1);
    // The second half is missing, so only a reader that stops at the limit can name it.
    let packed = URL_SAFE_NO_PAD.encode(&compressed[..compressed.len() / 2]).replace('Z', "Z0");
    assert!(refused(&format!("#s=1{packed}")).contains("limit"));

    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let noise: String = (0..1_000).map(|_| random.next_u64().to_string()).collect();
    assert!(link::write(&noise, &[]).unwrap_err().message.contains("file"));
}

#[test]
fn any_changes_and_any_damage_end_in_the_same_document_or_a_message() {
    let names = [
        "alpha",
        "flip",
        "g",
        "title",
        "x0",
        "params.s",
        "panel.1.hide",
        "sweep.flip",
        "lesson.text",
        "sliders",
    ];
    let values = [
        "0",
        "-1e-9",
        "'5'",
        "a_",
        "x+y",
        "%41",
        "a&b",
        "[1, [2]]",
        "{ a = 'b c' }",
        "α²",
        "''",
        "\"\\n\"",
        "x'",
        "a?b",
        "\\_",
    ];
    let letters: Vec<char> = "%&=#?.\\[{('\"Z1sé ".chars().collect();
    let mut random = Xoshiro256PlusPlus::seed_from_u64(2);
    let mut pick = |count: usize| random.next_u64() as usize % count;
    let mut readable = 0;
    for _ in 0..500 {
        let changes: Vec<_> =
            (0..1 + pick(3)).map(|_| (names[pick(names.len())], values[pick(values.len())])).collect();
        let text = changed(&changes);
        let written = link::write(&text, GALLERY).unwrap();
        let (found, wanted) = (document(&read(&format!("#{written}."))).unwrap(), document(&text).unwrap());
        assert_eq!(serde_json::to_value(found).unwrap(), serde_json::to_value(wanted).unwrap(), "{written}");
        readable += usize::from(written.starts_with("example="));

        let mut damaged: Vec<char> = written.chars().collect();
        (0..3).for_each(|_| damaged.insert(pick(written.len()), letters[pick(letters.len())]));
        if let Err(problem) = link::read(&String::from_iter(damaged), GALLERY) {
            assert!(problem.message.len() > 20);
        }
    }
    assert!(readable > 250, "{readable}");
}

/// Links of format 1 are in print. Each of these must open as it does today in every later release.
#[test]
fn printed_links_keep_their_meaning() {
    let packed = "index.html#s=1eJwtjEEKwjAURPdzikZ2cKFJJCy49SYgQ8VeFtCkm0ATxUF7EMZ2WndDUzb5jpw3twiS7Uwgzhzt6il6QyNVToSLPCoZ1auCODrvikHMVkha8EaZ0Z0XTGTBmDKZ2I1mKsn174hZ1b6TF9pYZ1IpWjgZ2Pd060R3t6PZ2DjdMGdIsFndEl3A";
    let text = "format = 1\n[model]\nf = \"x - y + w\"\ng = \"2y - e^(-y) - x\"\nx0 = 0\ny0 = 0.5\n\n\
                [[noise]]\nnormal = { w = 1 }\n\n[steps]\nalpha = 0.02 # α\nbeta = 0.001\n";
    assert_eq!(read(packed), text);
    assert_eq!(read(&format!("{packed}&beta=0.002")), text.replace("0.001", "0.002"));

    let entries = scenarios_in("www/gallery");
    let gallery: Vec<(&str, &str)> = entries.iter().map(|(id, text)| (id.as_str(), text.as_str())).collect();
    for (address, path, wanted) in [
        ("index.html#example=tracking&alpha=0.05", "steps.alpha", "0.05"),
        ("index.html?example=tracking&flip=0.1&seed=7", "params.flip.value", "0.1"),
        ("index.html#example=tracking&g=y%20%2B%20exp%28x%29", "model.g", "y + exp(x)"),
        ("index.html#example=tracking&noise.1.values.u=%5B0,1%5D", "noise.1.values.u", "[0, 1]"),
        ("index.html#example=chase&gamma=0.5&panel.1.y_scale=log", "panel.1.y_scale", "log"),
        ("index.html#example=xi-effect&steps=1e6", "run.steps", "1000000"),
        ("index.html#example=baird&algorithm=gtd2&unset=run", "mdp.algorithm", "gtd2"),
        ("embed.html#example=tracking&panels=bias,1&theme=dark", "panel.1.kind", "bias"),
        ("embed.html#example=tracking&sliders=alpha,flip", "view.sliders", "['alpha', 'flip']"),
    ] {
        let text = link::read(address, &gallery).unwrap().unwrap();
        assert_eq!(document(&text).unwrap().get(path), Some(&Value::from_written(wanted)), "{address}");
        assert!(super::build(&text).is_ok(), "{address}");
    }
}
