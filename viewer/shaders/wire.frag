in vec3 position;
in vec3 normal;
flat in vec3 color;
flat in float polish;

out vec4 result;

// A wire is too thin to show a soft shadow, and its many small triangles would make one slow.
void main()
{
    vec3 n = normalize(normal);
    vec3 to_eye = normalize(eye - position);
    vec3 coord = (to_sun * vec4(position, 1.0)).xyz;
    coord.z -= 6.0 / float(textureSize(sun_depths, 0).x);
    float sunlit = textureLod(sun_map, vec3(coord.xy, min(coord.z, 1.0)), 0.0);
    float highlight = polish * pow(max(dot(n, normalize(sun + to_eye)), 0.0), 40.0);
    vec3 direct = SUN_COLOR * sunlit * max(dot(n, sun), 0.0);
    vec3 even = mix(GROUND_COLOR, SKY_COLOR, 0.5 + 0.5 * n.y) + LAMP * abs(dot(n, to_eye));
    result = vec4(tone_map(color * (direct + even) + highlight * direct), 1.0);
}
