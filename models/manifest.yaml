# Third-party models. They are fetched and checked on the user's machine, and never committed.
version: 1
models:
  pose_detection:
    purpose: BlazePose, finds people
    licence: Apache-2.0, Google LLC
    wheel: mediapipe==0.10.21 # later wheels carry no models
    path: mediapipe/modules/pose_detection/pose_detection.tflite
    sha256: 9ba9dd3d42efaaba86b4ff0122b06f29c4122e756b329d89dca1e297fd8f866c
  pose_landmark:
    purpose: BlazePose, places the joints
    licence: Apache-2.0, Google LLC
    wheel: mediapipe==0.10.21
    path: mediapipe/modules/pose_landmark/pose_landmark_full.tflite
    sha256: e9a5c5cb17f736fafd4c2ec1da3b3d331d6edbe8a0d32395855aeb2cdfd64b9f
    prepared:
      keep_outputs: [Identity, Identity_1, Identity_3] # landmarks, presence, heatmap
      calibration: blazepose_calibration.npz
      sha256: 14d3eed69b0dc410c2c89562a644b1eba73fa90fd9c27cb90a718e3490ff9472
  face_detection:
    purpose: BlazeFace, finds faces
    licence: Apache-2.0, Google LLC
    wheel: mediapipe==0.10.21
    path: mediapipe/modules/face_detection/face_detection_short_range.tflite
    sha256: bbff11cebd1eb27a1e004cae0b0e63ec8c551cbf34a4451148b4908b8db3eca8
  face_landmark:
    purpose: Face Mesh, places the points of a face at rest
    licence: Apache-2.0, Google LLC
    wheel: mediapipe==0.10.21
    path: mediapipe/modules/face_landmark/face_landmark.tflite
    sha256: 1055cb9d4a9ca8b8c688902a3a5194311138ba256bcc94e336d8373a5f30c814
  movenet:
    purpose: MoveNet Lightning, on the CPU
    licence: Apache-2.0, Google LLC
    site: &coral https://raw.githubusercontent.com/google-coral/test_data/104342d2d3480b3e66203073dac24f4e2dbb4c41
    path: movenet_single_pose_lightning_ptq.tflite
    sha256: cd7cc22fa946e5d146a7b98d496853e1923e22828d3972d579973f27f91bb105
    optional: true
  movenet_edgetpu:
    purpose: MoveNet Lightning, on a Coral
    licence: Apache-2.0, Google LLC
    site: *coral
    path: movenet_single_pose_lightning_ptq_edgetpu.tflite
    sha256: 25c88b77586f65c5c80d868c0555fb194f2b38c0b55aa491f4a93b7d7da58e78
    optional: true
