centroid in vec3 position;
centroid in vec3 normal;
in vec3 from_eye;
flat in vec3 color;
flat in int finish;

out vec4 result;

const int CLOTH = 0;
const int LEATHER = 1;
const int METAL = 3;
const int SATIN = 4;
const int WOOD_X = 5;

float hash(vec2 cell)
{
    vec3 mixed = fract(cell.xyx * vec3(0.1031, 0.1030, 0.0973));
    mixed += dot(mixed, mixed.yzx + 33.33);
    return fract((mixed.x + mixed.y) * mixed.z);
}

// -0.5 to 0.5. It fades as its cells shrink to a pixel.
float value_noise(vec2 coord, float cells_a_pixel)
{
    vec2 cell = floor(coord);
    vec2 weight = smoothstep(0.0, 1.0, coord - cell);
    float low = mix(hash(cell), hash(cell + vec2(1, 0)), weight.x);
    float high = mix(hash(cell + vec2(0, 1)), hash(cell + vec2(1, 1)), weight.x);
    return (mix(low, high, weight.y) - 0.5) * (1.0 - smoothstep(0.5, 1.5, cells_a_pixel));
}

// What the nap or the grain multiplies the colour by.
float albedo_variation(float metres_a_pixel)
{
    if (finish < WOOD_X) {
        vec2 coord = position.xz + position.y;
        return 1.0 + (finish <= LEATHER ? 0.2 : 0.0) * value_noise(900.0 * coord, 900.0 * metres_a_pixel);
    }
    float along = position[finish - WOOD_X];
    vec2 coord = vec2(0.035 * along, position.x + position.y + position.z - along);
    return 1.0 + 0.5 * value_noise(70.0 * coord, 70.0 * metres_a_pixel) +
           0.45 * value_noise(500.0 * coord, 500.0 * metres_a_pixel);
}

void main()
{
    vec3 face = normalize(cross(dFdx(from_eye), dFdy(from_eye)));
    vec3 n = dot(normal, normal) > 1e-6 ? normalize(normal) : face;
    n = dot(n, face) < 0.0 ? -n : n;
    vec3 albedo = color * albedo_variation(length(fwidth(from_eye)) * 0.6);
    Light light = light_at(position, n, 1.0, closeness);
    float edge_on = max(1.0 - abs(dot(n, light.to_eye)), 0.0);
    if (finish == CLOTH) {
        // The lamps over a table leave its ends a little darker.
        float lamp = 1.0 - 0.4 * min(dot(position.xz, position.xz) / (radius * radius), 1.0);
        vec3 sheen = 0.1 * edge_on * edge_on * edge_on * sqrt(albedo);
        result = vec4(tone_map(lamp * (albedo + sheen) * light.diffuse), 1.0);
        return;
    }
    float polish = finish == LEATHER ? 0.15 : finish == SATIN ? 0.3 : 1.0;
    float aligned = max(dot(n, normalize(sun + light.to_eye)), 0.0);
    float highlight = pow(aligned, finish == METAL ? 14.0 : 120.0 * polish);
    vec3 gloss = SUN_COLOR * 0.3 * highlight * light.sunlit * step(0.0, dot(n, sun)) +
                 SKY_COLOR * light.open * (0.015 + 0.3 * pow(edge_on, 5.0));
    vec3 diffuse = (finish == METAL ? 0.7 : 1.0) * albedo * light.diffuse;
    result = vec4(tone_map(diffuse + polish * gloss), 1.0);
}
