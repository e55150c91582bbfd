in vec3 position;
in vec3 normal;
in vec2 uv;
in float level;
flat in int kind;

uniform vec3 color;
uniform vec2 squares; // of the checker; 0 for none
uniform bool is_netting;
uniform bool has_image;
uniform sampler2D image;
uniform vec3 scale[16]; // the colours that stand for data
uniform int scale_count; // 0 to show the material
uniform bool scale_is_smooth;

out vec4 result;

// -1 to 1, averaged over the pixel: the slope of a triangle wave is a square wave.
float checker(vec2 coord)
{
    vec2 width = fwidth(coord) + 1e-4;
    vec2 before = abs(mod(coord - 0.5 * width, 2.0) - 1.0);
    vec2 after = abs(mod(coord + 0.5 * width, 2.0) - 1.0);
    vec2 wave = (after - before) / width;
    return wave.x * wave.y;
}

// The fraction of the pixel that is cord. Two sets of spirals cross at a constant angle, and are
// gathered into a knot in the middle.
float netting()
{
    const float CORDS = 16.0;
    const float THICKNESS = 0.05; // as a fraction of the net's radius
    float from_middle = max(length(uv), 1e-3);
    float girth = min(from_middle, 1.0);
    float down = from_middle < 1.0 ? log(from_middle) : from_middle - 1.0;
    vec2 phases = CORDS / 6.2831853 * (atan(uv.y, uv.x + 1e-9) + vec2(down, -down));
    vec2 gaps = abs(fract(phases) - 0.5) * girth * 4.44 / CORDS;
    float blur = max(0.5 * length(fwidth(uv)), 1e-4);
    return clamp((0.5 * THICKNESS - min(gaps.x, gaps.y)) / blur + 0.5, 0.0, 1.0);
}

vec3 material_color()
{
    vec3 printed = texture(image, vec2(uv.x, 1.0 - uv.y)).rgb;
    float pale = squares.x > 0.0 ? clamp(0.5 - 0.5 * checker(uv * squares), 0.0, 1.0) : 0.0;
    vec3 dye = decode_srgb(color);
    vec3 front = has_image ? printed : mix(dye, 1.3 * dye + 0.018, pale);
    // The back is duller, so that a turned edge reads as one.
    return gl_FrontFacing ? front : mix(front, vec3(0.42, 0.40, 0.36), 0.22);
}

vec3 data_color()
{
    if (!scale_is_smooth) {
        return decode_srgb(scale[kind % scale_count]);
    }
    float coord = clamp(level, 0.0, 1.0) * float(scale_count - 1);
    int below = clamp(int(coord), 0, scale_count - 2);
    return decode_srgb(mix(scale[below], scale[below + 1], coord - float(below)));
}

void main()
{
    // The triangle's own normal is on the eye's side, however the mesh is wound.
    vec3 face = normalize(cross(dFdx(position - eye), dFdy(position - eye)));
    vec3 n = dot(normal, normal) > 1e-6 ? normalize(normal) : face;
    n = dot(n, face) < 0.0 ? -n : n;
    vec3 albedo = material_color();
    Light light = light_at(position, n, 1.7, closeness);

    if (scale_count > 0) {
        // Enough white light to show the shape, and no more: colours must match the legend.
        float shade = dot(light.diffuse, vec3(1.0 / 3.0));
        result = vec4(encode_srgb(data_color() * min(0.38 + 0.62 * shade, 1.0)), 1.0);
        return;
    }
    // Fibres that stand up from the cloth catch the light where it is seen edge on.
    float edge_on = max(1.0 - abs(dot(n, light.to_eye)), 0.0);
    vec3 sheen = 0.36 * edge_on * edge_on * edge_on * mix(sqrt(albedo), vec3(1.0), 0.15);
    vec3 shining_through = 0.2 * SUN_COLOR * light.sunlit * max(-dot(n, sun), 0.0);
    result = vec4(tone_map((albedo + sheen) * light.diffuse + albedo * shining_through),
                  is_netting ? netting() : 1.0);
}
