in vec3 normal;
in vec3 core;
flat in vec3 color;
flat in vec4 rotation;
flat in vec4 finish;

uniform bool is_impostor;
uniform float opacity;
uniform vec3 ground;     // the colour of a table's cloth, which balls mirror; black for none
uniform sampler2D image; // see draw/numerals.h

out vec4 result;

const vec3 IVORY = vec3(0.88, 0.86, 0.80);
const float DISC = 0.47;   // of a ball's radius: that of the disc behind its number,
const float STRIPE = 0.58; // and half the width of its stripe

// Whether a value is over 0, averaged over the pixel.
float over(float value)
{
    return clamp(value / max(fwidth(value), 1e-6) + 0.5, 0.0, 1.0);
}

// Six spots, as on a practice cue ball, so that one shows whichever way the ball spins.
// Along a capsule, four of them are drawn out into stripes.
vec3 spotted(vec3 own, float spots, float polish)
{
    vec3 axes = abs(own);
    bool is_pale = min(color.r, min(color.g, color.b)) > 0.4;
    float inside = over(max(axes.x, max(axes.y, axes.z)) - (is_pale && polish > 0.0 ? 0.982 : 0.955));
    vec3 on_pale = mix(0.3 * color, vec3(0.55, 0.02, 0.02), polish);
    return mix(color, is_pale ? on_pale : IVORY, spots * inside);
}

// The number is at both ends of the ball's own y axis, and a stripe runs through the two.
vec3 numbered(vec3 own, int number)
{
    vec2 coord = vec2(own.y < 0.0 ? -own.x : own.x, own.z) / DISC;
    vec2 cell = vec2(number % 4, number / 4) + 0.5 + 0.5 * clamp(coord, -1.0, 1.0);
    vec2 slope = 0.7 * fwidth(own.xz) / (8.0 * DISC);
    float ink = textureGrad(image, cell / 4.0, vec2(slope.x, 0.0), vec2(0.0, slope.y)).r;
    vec3 body = mix(color, IVORY, float(number > 8) * over(abs(own.z) - STRIPE));
    return mix(body, mix(IVORY, vec3(0.008), sqrt(ink)), over(DISC - length(own.xz)));
}

void main()
{
    float polish = finish.z;
    vec3 n = normal;
    if (is_impostor) {
        n += sqrt(max(1.0 - dot(n, n), 0.0)) * normalize(eye - core);
    }
    n = normalize(n);
    vec3 own = rotate_by(vec4(-rotation.xyz, rotation.w), n);
    vec3 albedo = mix(spotted(own, finish.y, polish), numbered(own, int(finish.w)), min(finish.w, 1.0));

    Light light = light_at(core + finish.x * n, n, 1.0, closeness);
    // Balls are polished, and colliders satin.
    float aligned = max(dot(n, normalize(sun + light.to_eye)), 0.0);
    float highlight = pow(aligned, mix(30.0, 220.0, polish));
    float edge_on = max(1.0 - abs(dot(n, light.to_eye)), 0.0);
    highlight *= light.sunlit * step(0.0, dot(n, sun));
    float downwards = polish * smoothstep(-0.05, 0.05, -reflect(-light.to_eye, n).y);
    vec3 mirrored = ground == vec3(0.0) ? SKY_COLOR : mix(SKY_COLOR, decode_srgb(ground), downwards);
    vec3 gloss = SUN_COLOR * highlight * mix(0.1, 1.2, polish) +
                 mirrored * light.open * (0.03 * polish + mix(0.1, 0.7, polish) * pow(edge_on, 4.0));
    result = vec4(tone_map(albedo * light.diffuse + gloss), mix(opacity, 1.0, edge_on * edge_on));
}
