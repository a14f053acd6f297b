#version 330
uniform mat4 clip;
uniform mat4x3 bones[BONE_COUNT];
uniform float rumple, folds_seed;
in vec3 position, normal, bones_a, bones_b, weights_a, weights_b, detail, regions;
in vec4 cover;
out Surface { vec3 place, normal, detail, regions; vec4 cover; } surface;

void main() {
    mat4x3 move = mat4x3(0);
    for (int i = 0; i < 3; i++)
        move += bones[int(bones_a[i])] * weights_a[i] + bones[int(bones_b[i])] * weights_b[i];
    // A disturbed top bulges here and clings there, except on top of the shoulders, where it lies close.
    float loose = smoothstep(0, 0.03, cover.x) * (1 - smoothstep(0.38, 0.48, detail.y));
    float bulge = sin(9 * detail.x + 2.3 * folds_seed) * sin(13 * detail.y + 8 * detail.z + folds_seed) + 0.3;
    surface.place = move * vec4(position + normal * (0.016 * rumple * loose * bulge), 1);
    surface.normal = mat3(move) * normal;
    surface.detail = detail;
    surface.regions = regions;
    surface.cover = cover;
    gl_Position = clip * vec4(surface.place, 1);
}
