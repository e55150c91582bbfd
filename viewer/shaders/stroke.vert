// A line or a dot of a set width in pixels, as a rectangle that faces the eye. See stage/geometry/strokes.h.
layout(location = 0) in vec3 from;
layout(location = 1) in vec3 to;
layout(location = 2) in vec4 color_and_width;

uniform float zoom; // pixels to a point
uniform float rim;  // points more on each side
uniform float lift; // pixels towards the eye
uniform vec4 shade; // multiplies the colour

out vec4 tint;
out vec2 from_end;          // pixels along the stroke past its first end, and across it
flat out vec2 half_and_span; // pixels: half its width, and its length

void main()
{
    vec2 corner = 2.0 * vec2(gl_VertexID & 1, gl_VertexID >> 1) - 1.0;
    vec3 end = corner.x < 0.0 ? from : to;
    vec3 to_eye = normalize(eye - end);
    float pixel_here = pixel * distance(end, eye);
    vec3 seen = to - from - dot(to - from, to_eye) * to_eye;
    float span = length(seen) / pixel_here;
    vec3 ahead = normalize(span > 1e-2 ? seen : cross(to_eye, vec3(0.53, 0.62, 0.58)));

    half_and_span = vec2(zoom * (0.5 * color_and_width.w + rim), span);
    vec2 reach = (half_and_span.x + 1.0) * corner;
    from_end = reach + vec2(corner.x < 0.0 ? 0.0 : span, 0.0);
    tint = shade * vec4(color_and_width.rgb, 1.0);
    // Towards the eye as well, to lie on top of a surface that it runs along.
    vec3 offset = reach.x * ahead + reach.y * cross(to_eye, ahead) + lift * to_eye;
    gl_Position = to_clip * vec4(end + pixel_here * offset, 1.0);
}
