// A studio: a broad sun and an even sky, each with a depth map, and a weak lamp at the eye.
uniform sampler2DShadow sun_map;
uniform sampler2D sun_depths; // the same texture, not compared
uniform sampler2DShadow sky_map;

const vec3 SUN_COLOR = vec3(0.90, 0.85, 0.77);
const vec3 SKY_COLOR = vec3(0.38, 0.40, 0.44);
const vec3 GROUND_COLOR = vec3(0.26, 0.25, 0.23);
const float LAMP = 0.16;

const float SUN_SPREAD = 0.075;     // the tangent of its angular radius
const float WIDEST_PENUMBRA = 0.02; // in widths of the map
const float SKY_REACH = 0.16;       // in widths of the map: the radius of ambient occlusion

// Taps lie on a sunflower's spiral, each the golden angle on from the last.
const mat2 GOLDEN_ROTATION = mat2(-0.7373689, 0.6754903, -0.6754903, -0.7373689);

// Differs from pixel to pixel, to turn the bands that few taps leave into fine grain.
float dither()
{
    return fract(dot(floor(gl_FragCoord.xy), vec2(0.7548777, 0.5698403)));
}

vec2 first_tap_direction()
{
    float angle = 6.2831853 * dither();
    return vec2(cos(angle), sin(angle));
}

// No taps are spent where a map cannot reach.
int taps_at(vec3 coord, float reach)
{
    return all(lessThan(abs(coord.xy - 0.5), vec2(0.5 + reach))) ? taps : 0;
}

// The fraction of the sun that reaches a surface that faces it. The penumbra widens with the distance
// to what casts it (Fernando's percentage-closer soft shadows).
float sun_visibility(vec3 position, vec3 normal, float widest)
{
    float texel = 1.0 / float(textureSize(sun_depths, 0).x);
    vec3 facing = normalize(mat3(to_sun) * normal);
    vec3 coord = (to_sun * vec4(position, 1.0)).xyz + 2.0 * texel * facing;
    // Taps follow the surface and rise from it in a shallow cone, so that it does not shade itself.
    vec2 slope = -facing.xy / min(facing.z, -0.2);
    float rise = 0.4 + 0.3 * length(slope);

    int count = taps_at(coord, widest) / 2;
    vec2 tap_direction = first_tap_direction();
    float gaps = 0.0;
    float found = 0.0;
    for (int i = 0; i < count; ++i, tap_direction = GOLDEN_ROTATION * tap_direction) {
        float away = widest * float(i) / float(count);
        float depth = textureLod(sun_depths, coord.xy + away * tap_direction, 0.0).x;
        float gap = coord.z + away * (dot(slope, tap_direction) - rise) - depth;
        float blocks = float(gap > 0.0 && depth < 1.0);
        gaps += blocks * gap;
        found += blocks;
    }
    float penumbra = clamp(SUN_SPREAD * gaps / max(found, 1.0), 1.5 * texel, widest);

    count = found > 0.0 ? taps : 0;
    float hidden = 0.0;
    for (int i = 0; i < count; ++i, tap_direction = GOLDEN_ROTATION * tap_direction) {
        float away = penumbra * sqrt((float(i) + 0.5) / float(taps));
        vec3 offset = away * vec3(tap_direction, dot(slope, tap_direction) - rise);
        hidden += 1.0 - textureLod(sun_map, coord + offset, 0.0);
    }
    return 1.0 - hidden / float(taps);
}

// Ambient occlusion: the fraction of the sky that a surface sees. It darkens folds and contacts.
// `focus` crowds the taps towards the middle: 0.5 spreads them evenly, and more finds small folds.
float sky_visibility(vec3 position, vec3 normal, float focus, float reach)
{
    vec3 facing = normalize(mat3(to_sky) * normal);
    vec3 across = normalize(cross(facing, abs(facing.x) < 0.7 ? vec3(1, 0, 0) : vec3(0, 1, 0)));
    mat3 frame = mat3(across, cross(facing, across), facing);
    float texel = 1.0 / float(textureSize(sky_map, 0).x);
    vec3 coord = (to_sky * vec4(position, 1.0)).xyz + 2.0 * texel * facing;

    int count = taps_at(coord, reach);
    vec2 tap_direction = first_tap_direction();
    float hidden = 0.0;
    for (int i = 0; i < count; ++i, tap_direction = GOLDEN_ROTATION * tap_direction) {
        float away = pow((float(i) + 0.5) / float(taps), focus);
        float height = 0.15 + 0.5 * fract(0.4142136 * float(i));
        vec3 offset = reach * away * (frame * vec3(tap_direction, height));
        hidden += 1.0 - textureLod(sky_map, coord + offset, 0.0);
    }
    return 1.0 - hidden / float(taps);
}

// Light on a surface, for a normal on the eye's side of it.
struct Light {
    vec3 to_eye;
    float sunlit; // of whichever side faces the sun
    float open;
    vec3 diffuse;
};

// `spread` scales how far shadows reach.
Light light_at(vec3 position, vec3 normal, float focus, float spread)
{
    Light light;
    float to_sun_side = dot(normal, sun);
    light.to_eye = normalize(eye - position);
    light.sunlit = sun_visibility(position, to_sun_side < 0.0 ? -normal : normal, spread * WIDEST_PENUMBRA);
    light.open = mix(0.3, 1.0, sky_visibility(position, normal, focus, spread * SKY_REACH));
    light.diffuse = SUN_COLOR * light.sunlit * max(to_sun_side, 0.0) +
                    mix(GROUND_COLOR, SKY_COLOR, 0.5 + 0.5 * normal.y) * light.open +
                    LAMP * abs(dot(normal, light.to_eye)) * (0.4 + 0.6 * light.open);
    return light;
}

// From linear light to the screen. Only highlights are compressed, so colours stay as given.
vec3 tone_map(vec3 color)
{
    const float KNEE = 0.8;
    vec3 over = max(color - KNEE, 0.0);
    return encode_srgb(clamp(color, 0.0, KNEE) + over / (1.0 + over / (1.0 - KNEE)));
}
