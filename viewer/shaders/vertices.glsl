// The kernel's BaizeDisplayVertex records, as five pairs of floats each. Shaders fetch them by
// number, so a vertex on a UV seam needs no second record.
uniform samplerBuffer vertices;

vec2 pair(samplerBuffer records, uint vertex, int index)
{
    return texelFetch(records, 5 * int(vertex) + index).xy;
}

vec3 position_in(samplerBuffer records, uint vertex)
{
    return vec3(pair(records, vertex, 0), pair(records, vertex, 1).x);
}

vec3 normal_of(uint vertex)
{
    return vec3(pair(vertices, vertex, 1).y, pair(vertices, vertex, 2));
}

float strain_of(uint vertex)
{
    return pair(vertices, vertex, 3).x;
}

float speed_of(uint vertex)
{
    return pair(vertices, vertex, 3).y;
}

int contact_of(uint vertex)
{
    return int(pair(vertices, vertex, 4).x);
}

int tile_of(uint vertex)
{
    return int(pair(vertices, vertex, 4).y);
}
