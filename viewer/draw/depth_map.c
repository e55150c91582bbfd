#include "draw/depth_map.h"

/* In radii of the bounds. Cloth spreads and balls roll beyond where they were expected. */
#define REACH 1.6F

DepthMap depth_map_create(GLsizei size)
{
    DepthMap map = {.size = size};
    glGenTextures(1, &map.texture);
    programs_bind_texture(UNIT_IMAGE, GL_TEXTURE_2D, map.texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT24, size, size, 0, GL_DEPTH_COMPONENT,
                 GL_FLOAT, NULL);
    glGenFramebuffers(1, &map.framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, map.framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, map.texture, 0);
    glDrawBuffer(GL_NONE);
    glReadBuffer(GL_NONE);
    return map;
}

void depth_map_set_up_unit(Unit unit, GLint filter, bool compares)
{
    GLuint sampler = 0;
    glGenSamplers(1, &sampler);
    glSamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER, filter);
    glSamplerParameteri(sampler, GL_TEXTURE_MAG_FILTER, filter);
    glSamplerParameteri(sampler, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glSamplerParameteri(sampler, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glSamplerParameteri(sampler, GL_TEXTURE_COMPARE_MODE,
                        compares ? GL_COMPARE_REF_TO_TEXTURE : GL_NONE);
    glBindSampler(unit, sampler);
}

mat4s depth_map_to_clip(const Bounds *bounds, vec3s to_light)
{
    float reach = REACH * bounds_radius(bounds);
    vec3s up = fabsf(to_light.y) < 0.99F ? (vec3s){{0, 1, 0}} : (vec3s){{0, 0, 1}};
    mat4s rotation = glms_look(glms_vec3_zero(), glms_vec3_negate(to_light), up);
    return glms_mat4_mul(glms_ortho(-reach, reach, -reach, reach, -reach, reach),
                         glms_translate(rotation, glms_vec3_negate(bounds_center(bounds))));
}

mat4s depth_map_to_texture(const Bounds *bounds, vec3s to_light)
{
    vec3s half = glms_vec3_broadcast(0.5F);
    return glms_mat4_mul(glms_scale(glms_translate_make(half), half),
                         depth_map_to_clip(bounds, to_light));
}

void depth_map_begin(const DepthMap *map)
{
    glBindFramebuffer(GL_FRAMEBUFFER, map->framebuffer);
    glViewport(0, 0, map->size, map->size);
    glScissor(0, 0, map->size, map->size);
    glClear(GL_DEPTH_BUFFER_BIT);
    /* The rim stays empty, since it stands for all that lies beyond the map. */
    glScissor(1, 1, map->size - 2, map->size - 2);
}
