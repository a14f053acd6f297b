/* An ALSA plug-in that acts as a cheap USB speaker: one rate and one number of channels.
   It writes what it plays to a file, so /dev/full makes one that opens and then fails. */
#define PIC
#include <alsa/asoundlib.h>
#include <alsa/pcm_external.h>

static int nothing(snd_pcm_ioplug_t *card) { return 0; }

static snd_pcm_sframes_t played(snd_pcm_ioplug_t *card) { return card->appl_ptr; }

static snd_pcm_sframes_t play(
    snd_pcm_ioplug_t *card, const snd_pcm_channel_area_t *area, snd_pcm_uframes_t start, snd_pcm_uframes_t count
) {
    size_t frame_bytes = area->step / 8;
    return write(card->poll_fd, (char *)area->addr + start * frame_bytes, count * frame_bytes) < 0 ? -EIO : count;
}

static int release(snd_pcm_ioplug_t *card) { return close(card->poll_fd); }

static const snd_pcm_ioplug_callback_t callbacks = {
    .start = nothing, .stop = nothing, .pointer = played, .transfer = play, .close = release,
};

static void allow(snd_pcm_ioplug_t *card, int parameter, unsigned value) {
    snd_pcm_ioplug_set_param_list(card, parameter, 1, &value);
}

static snd_config_t *setting(snd_config_t *settings, const char *name) {
    snd_config_search(settings, name, &settings);
    return settings;
}

SND_PCM_PLUGIN_DEFINE_FUNC(fixed) {
    const char *file;
    long rate, channels;
    if (stream != SND_PCM_STREAM_PLAYBACK) return -EINVAL;
    snd_config_get_string(setting(conf, "file"), &file);
    snd_config_get_integer(setting(conf, "rate"), &rate);
    snd_config_get_integer(setting(conf, "channels"), &channels);
    snd_pcm_ioplug_t *card = malloc(sizeof *card);
    *card = (snd_pcm_ioplug_t){
        .version = SND_PCM_IOPLUG_VERSION, .name = "fixed", .flags = SND_PCM_IOPLUG_FLAG_BOUNDARY_WA,
        .callback = &callbacks, .poll_fd = open(file, O_WRONLY | O_CREAT | O_APPEND, 0600), .poll_events = POLLOUT,
    };
    int error = snd_pcm_ioplug_create(card, name, stream, mode);
    if (error) return error;
    allow(card, SND_PCM_IOPLUG_HW_ACCESS, SND_PCM_ACCESS_RW_INTERLEAVED);
    allow(card, SND_PCM_IOPLUG_HW_FORMAT, SND_PCM_FORMAT_S16_LE);
    allow(card, SND_PCM_IOPLUG_HW_RATE, rate);
    allow(card, SND_PCM_IOPLUG_HW_CHANNELS, channels);
    snd_pcm_ioplug_set_param_minmax(card, SND_PCM_IOPLUG_HW_PERIOD_BYTES, 64, 1 << 16);
    snd_pcm_ioplug_set_param_minmax(card, SND_PCM_IOPLUG_HW_PERIODS, 2, 64);
    *pcmp = card->pcm;
    return 0;
}

SND_PCM_PLUGIN_SYMBOL(fixed);
