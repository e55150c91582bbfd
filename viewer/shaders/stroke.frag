in vec4 tint;
in vec2 from_end;
flat in vec2 half_and_span;

out vec4 result;

void main()
{
    vec2 outside = from_end - vec2(clamp(from_end.x, 0.0, half_and_span.y), 0.0);
    result = vec4(tint.rgb, tint.a * clamp(half_and_span.x - length(outside) + 0.5, 0.0, 1.0));
}
