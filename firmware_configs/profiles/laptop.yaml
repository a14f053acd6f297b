# A laptop or desktop: its webcam, a window, the keyboard and its own sound.
# Copy this file and pass it with --config to change anything. docs/installer/running.md lists every setting.

camera:
  device: 0        # 1 for a second camera
  mirrored: no     # yes if the camera itself flips its picture

pose:
  cpu_model: blazepose
