// Has the browser decode a recording, into the form that backends/browser/sound.cpp reads.

const HEARING_RATE = 16000;

/**
 * A file that is no sound to the browser stays as it is: it may be MIDI or a score.
 * @param {Blob} file
 */
export async function decoded(file) {
  const bytes = await file.arrayBuffer();
  const sound = await new OfflineAudioContext(1, 1, HEARING_RATE).decodeAudioData(bytes).catch(() => undefined);
  if (!sound) return file;
  const channels = Array.from({ length: sound.numberOfChannels }, (_, channel) => sound.getChannelData(channel));
  return new Blob(["ears", new Int32Array([sound.sampleRate, channels.length, sound.length]), ...channels]);
}
