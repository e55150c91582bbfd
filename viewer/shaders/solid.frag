in vec3 position;
in vec3 normal;
in vec3 own_normal;
flat in vec3 color;
flat in float spots;
flat in float polish;

out vec4 result;

// Six spots, as on a practice cue ball, so that one shows whichever way the ball spins.
// Along a capsule, four of them are drawn out into stripes.
vec3 spotted()
{
    vec3 axes = abs(normalize(own_normal));
    float nearest = max(axes.x, max(axes.y, axes.z));
    float inside = clamp((nearest - 0.955) / max(fwidth(nearest), 1e-6) + 0.5, 0.0, 1.0);
    bool is_pale = min(color.r, min(color.g, color.b)) > 0.4;
    vec3 on_pale = mix(0.3 * color, vec3(0.55, 0.02, 0.02), polish);
    return mix(color, is_pale ? on_pale : vec3(0.88, 0.86, 0.80), spots * inside);
}

void main()
{
    vec3 n = normalize(normal);
    Light light = light_at(position, n, 1.0);
    // Balls are polished, and colliders satin.
    float aligned = max(dot(n, normalize(sun + light.to_eye)), 0.0);
    float highlight = pow(aligned, mix(30.0, 220.0, polish));
    float edge_on = 1.0 - abs(dot(n, light.to_eye));
    highlight *= light.sunlit * step(0.0, dot(n, sun));
    vec3 gloss = SUN_COLOR * highlight * mix(0.1, 1.2, polish) +
                 SKY_COLOR * light.open * mix(0.1, 0.7, polish) * pow(max(edge_on, 0.0), 4.0);
    result = vec4(develop(spotted() * light.diffuse + gloss), 1.0);
}
