use super::*;

fn wav(channels: u16, samples: &[i16]) -> Vec<u8> {
    let (data, rate) = (bytemuck::cast_slice(samples), 8000_u32);
    let length = data.len() as u32;
    let format: [&[u8]; 6] = [
        &[1, 0],
        &channels.to_le_bytes(),
        &rate.to_le_bytes(),
        &(rate * 2 * u32::from(channels)).to_le_bytes(),
        &(2 * channels).to_le_bytes(),
        &[16, 0],
    ];
    [
        b"RIFF",
        &(length + 36).to_le_bytes()[..],
        b"WAVEfmt \x10\0\0\0",
        &format.concat(),
        b"data",
        &length.to_le_bytes(),
        data,
    ]
    .concat()
}

#[test]
fn sounds_decode_or_say_why_not() {
    let shelf = Shelf::new();
    let load = |bytes: &[u8]| shelf.library.sound(&Files::disk(), &shelf.put("a.wav", bytes).path("a.wav"));
    let stereo = load(&wav(2, &[16384, -16384])).unwrap();
    assert_eq!((stereo.data.sample_rate, &*stereo.data.frames), (8000, &[kira::Frame::new(0.5, -0.5)][..]));
    assert_eq!(*load(&wav(1, &[16384])).unwrap().data.frames, [kira::Frame::from_mono(0.5)]);
    let mut piped = wav(1, &[16384; 3000]);
    [4, 40].into_iter().for_each(|at| piped[at..at + 4].fill(0xFF));
    assert_eq!(load(&piped).unwrap().data.frames.len(), 3000);
    refused(load(&wav(6, &[0; 12])), &["6 channels", "mono or stereo"]);
    refused(load(&wav(1, &[0; 4000])[..5000]), &["a.wav", "cut short"]);
    refused(load(b"This is no sound at all."), &["a.wav", "Ogg Vorbis"]);

    let vorbis = include_bytes!("../../assets/common/win.ogg");
    assert!(load(vorbis).unwrap().data.duration().as_secs_f32() > 0.1);
    refused(load(&vorbis[..vorbis.len() - 100]), &["cut short"]);
}
