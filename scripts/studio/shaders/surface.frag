// Follows light.glsl. `detail` is the place on the mean standing body, so patterns move with the skin.
uniform vec3 skin, hair, top, trousers, shoes, iris, weave_colour, eye;
uniform int weave;
uniform float weave_m, weave_deg, creases, brow_m, beard, whiskers;
uniform vec2 cheek_folds, furrows, thin_lips;  // left, right
uniform vec2 ride_m;  // left, right
uniform float drag_m, rumple, folds_seed;

float hash(vec3 cell) {
    cell = fract(cell * 0.3183 + 0.1) * 17;
    return fract(cell.x * cell.y * cell.z * (cell.x + cell.y + cell.z));
}

float noise(vec3 point) {
    vec3 c = floor(point), t = smoothstep(0, 1, fract(point));
    vec2 o = vec2(0, 1);
    vec4 near = vec4(hash(c), hash(c + o.yxx), hash(c + o.xyx), hash(c + o.yyx));
    vec4 far = vec4(hash(c + o.xxy), hash(c + o.yxy), hash(c + o.xyy), hash(c + o.yyy));
    vec4 face = mix(near, far, t.z);
    vec2 edge = mix(face.xy, face.zw, t.y);
    return mix(edge.x, edge.y, t.x);
}

float inside(float depth) {
    return clamp(depth / (fwidth(depth) + 1e-6) + 0.5, 0, 1);
}

float fade(float full, float gone, float value) {
    return 1 - smoothstep(full, gone, value);
}

float pattern(vec3 point) {
    float angle = radians(weave_deg);
    vec2 cloth = mat2(cos(angle), sin(angle), -sin(angle), cos(angle)) * vec2(point.x + 0.4 * point.z, point.y);
    vec2 wave = sin(cloth * 6.283 / weave_m);
    if (weave == 1) return 0.6 * noise(point * 1.5 / weave_m);
    if (weave == 2) return inside(wave.y - 0.2);
    if (weave == 3) return 0.5 * (inside(wave.x - 0.3) + inside(wave.y - 0.3));
    if (weave == 4) return inside(noise(point * 1.5 / weave_m) - 0.6);
    return 0.0;
}

float on_this_side(vec2 amounts, vec3 point) {
    return mix(amounts.y, amounts.x, smoothstep(-0.008, 0.008, point.x));
}

// How much light is lost in the folds beside the mouth and across the forehead.
float face_folds(vec3 point) {
    float below = eye.y - point.y;
    float from_fold = abs(point.x) - 0.017 - 0.12 * sqrt(max(below - 0.036, 0)) + 0.12 * (below - 0.036);
    float fold = fade(0.0, 0.004, abs(from_fold)) * fade(0.018, 0.028, abs(below - 0.062));
    float furrow = pow(0.5 + 0.5 * sin(below * 700 + 900 * point.x * point.x), 3) * fade(0.012, 0.018, abs(below + 0.046));
    return 0.45 * fold * on_this_side(cheek_folds, point) + 0.3 * furrow * on_this_side(furrows, point);
}

// How much of the skin a full beard hides. Its moustache hangs over the corners of the mouth.
float whiskered(vec3 point) {
    float below = eye.y - point.y, aside = abs(point.x);
    float moustache = fade(0.005, 0.008, abs(below - 0.057 - 13 * aside * aside)) * fade(0.028, 0.034, aside);
    float chin = smoothstep(0.082, 0.092, below + 9 * aside * aside) * fade(0.125, 0.14, below);
    return whiskers * max(moustache, chin) * (0.6 + 0.4 * noise(point * vec3(420, 130, 130)));
}

vec3 face(vec3 point) {
    vec3 from_eye = vec3(abs(point.x), point.yz) - eye;
    float front = smoothstep(-0.025, -0.01, from_eye.z);
    float cheek = front * fade(0.0, 0.032, length(from_eye.xy - vec2(0.014, -0.036)));
    vec3 colour = skin * mix(vec3(1), vec3(1, 0.91, 0.9), cheek);
    float jaw = fade(-0.06, -0.045, from_eye.y - 0.3 * from_eye.x) * smoothstep(-0.135, -0.115, from_eye.y);
    colour = mix(colour, hair, beard * jaw * smoothstep(-0.07, -0.05, from_eye.z));
    float lips = surface.regions.x * (1 - on_this_side(thin_lips, point) * smoothstep(0.004, 0.024, abs(point.x)));
    colour = mix(colour, skin * vec3(0.9, 0.68, 0.7), lips) * (1 - front * face_folds(point));
    colour = mix(colour, hair * 0.7, whiskered(point) * smoothstep(-0.07, -0.05, from_eye.z));
    float arch = 0.022 - 13 * pow(abs(from_eye.x - 0.005), 2);
    float thickness = brow_m * (1 - 14 * from_eye.x);
    float brow = fade(0.4 * thickness, 1.3 * thickness, abs(from_eye.y - arch)) * fade(0.018, 0.026, abs(from_eye.x - 0.003));
    colour = mix(colour, hair * 0.55, 0.9 * brow * front);
    colour *= 1 - 0.6 * fade(0.0152, 0.0178, length(from_eye));
    float radius = length(from_eye.xy - vec2(0, 0.0008));
    vec3 eyeball = mix(vec3(0.88, 0.86, 0.83), iris * smoothstep(0.002, 0.003, radius), fade(0.006, 0.007, radius));
    return mix(colour, eyeball, surface.regions.y);
}

// How far the top has slid over the body: up with each arm, towards the higher one, and at random.
vec3 slide(vec3 point) {
    float free = 1 - smoothstep(0.34, 0.56, point.y);
    vec3 wave = point * 6 + folds_seed;
    vec2 wander = 0.06 * rumple * vec2(noise(wave) + noise(wave * 0.3 + 5) - 1, noise(wave + 17) - 0.5);
    float ride = mix(ride_m.y, ride_m.x, smoothstep(-0.25, 0.25, point.x));
    return vec3(vec2(drag_m, ride) * free + wander * (0.25 + 0.75 * free), 0);
}

// The light and dark of new wrinkles, which slant up towards each armpit.
float wrinkles(vec3 point) {
    float across = abs(point.x) + 0.3 * point.z;
    return rumple * 0.75 * (noise(vec3(34 * (point.y - across), 7 * (point.y + across), folds_seed + sign(point.x))) - 0.5);
}

void main() {
    vec3 point = surface.detail, normal = normalize(surface.normal);
    vec3 slid = rumple > 0 ? slide(point) : vec3(0), cloth = point - slid;
    float above_hem = surface.cover.x - slid.y * fade(0.26, 0.3, point.y);
    vec4 worn = vec4(inside(above_hem), inside(surface.cover.y), inside(surface.cover.z), 0);
    worn.w = smoothstep(-0.003, 0.005, surface.cover.w);
    float folds = 1 + creases * 0.28 * (noise(cloth * vec3(45, 14, 30) + cloth.y * 15) - 0.5);
    if (rumple > 0) folds += wrinkles(point) * worn.x;
    float hem = 1 - 0.14 * fade(0.008, 0.014, above_hem);
    vec3 colour = skin;
    if (point.y > eye.y - 0.15)
        colour = mix(face(point), hair * (0.88 + 0.2 * noise(point * vec3(330, 60, 35))), worn.w);
    colour = mix(colour, trousers * folds, worn.y);
    colour = mix(colour, mix(top, weave_colour, pattern(cloth)) * folds * hem, worn.x);
    colour = mix(colour, shoes, worn.z);
    bgra = shade(colour, normal, 0.08 * (1 - max(worn.x, worn.y)) + 0.5 * surface.regions.y, 0);
}
