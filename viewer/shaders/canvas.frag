in vec2 uv;
in vec2 from_center;
flat in vec2 half_size;
flat in vec4 color;
flat in float rounding; // pixels; negative for a glyph

uniform sampler2D image;

out vec4 result;

void main()
{
    float outside = length(max(abs(from_center) - half_size + rounding, 0.0)) - rounding;
    float box = rounding > 0.0 ? clamp(0.5 - outside, 0.0, 1.0) : 1.0;
    // Blending in sRGB thins pale text on a dark ground; the power puts the weight back.
    float glyph = pow(texture(image, uv).r, 0.75);
    result = vec4(color.rgb, color.a * (rounding < 0.0 ? glyph : box));
}
