"""The shaders. Pixels run right and down, and colours come out premultiplied."""

_CORNER = "vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0;"
_TO_SCREEN = """
uniform vec4 area;  // the left, top, width and height that the viewport shows
vec4 on_screen(vec2 pixel) {
    return vec4(((pixel - area.xy) / area.zw * 2.0 - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
}
"""

QUAD_VERTEX = f"""#version 330 core
layout(location = 0) in vec4 place;   // centre, half size
layout(location = 1) in vec4 form;    // shape, angle, radius, stroke
layout(location = 2) in vec4 detail;  // blur, half of an arc's angle, dashes, squash
layout(location = 3) in vec4 colour;  // red, green and blue to 255, opacity to 1
layout(location = 4) in vec4 region;  // the picture's left, top, width and height in the atlas
out vec2 local;
out vec2 texel;
flat out vec4 shape;  // shape, radius, stroke, blur
flat out vec4 extra;
flat out vec4 tint;
{_TO_SCREEN}
void main() {{
    {_CORNER}
    bool drawn = form.x < 1.5;
    local = corner * (place.zw + (drawn ? detail.x + 1.0 : 0.0));
    float c = cos(form.y), s = sin(form.y);
    vec2 turned = vec2(c * local.x + s * local.y, c * local.y - s * local.x);
    gl_Position = on_screen(place.xy + turned * vec2(detail.w, 1.0));
    texel = region.xy + (corner * 0.5 + 0.5) * region.zw;
    shape = vec4(form.x, form.z, form.w, detail.x);
    extra = form.x < 0.5 ? vec4(place.zw, 0.0, 0.0)
          : drawn ? vec4(detail.yz, 0.0, 0.0) : vec4(c, s, region.z, 0.0);
    tint = vec4(colour.rgb / 255.0, 1.0) * colour.a;
}}
"""

_FRAGMENT_HEAD = """#version 330 core
in vec2 local;
in vec2 texel;
flat in vec4 shape;
flat in vec4 extra;
flat in vec4 tint;
out vec4 result;
"""
_COVERAGE = """
vec4 covered(float outside) {
    float edge = max(shape.w, 0.6);
    return tint * (1.0 - smoothstep(-edge, edge, outside));
}
"""

BOX_FRAGMENT = f"""{_FRAGMENT_HEAD}{_COVERAGE}
void main() {{
    float radius = min(shape.y, min(extra.x, extra.y));
    vec2 past = abs(local) - extra.xy + radius;
    float outside = length(max(past, 0.0)) + min(max(past.x, past.y), 0.0) - radius;
    result = covered(shape.z > 0.0 ? abs(outside + shape.z / 2.0) - shape.z / 2.0 : outside);
}}
"""

ARC_FRAGMENT = f"""{_FRAGMENT_HEAD}{_COVERAGE}
void main() {{
    float bearing = atan(abs(local.y), local.x);
    float past_end = max(bearing - extra.x, 0.0);
    if (extra.y > 0.0) past_end = max(abs(fract(bearing * extra.y / 6.2832) - 0.5) - 0.22, 0.0)
        * 6.2832 / extra.y;
    result = covered(length(vec2(length(local) - shape.y, past_end * shape.y)) - shape.z / 2.0);
}}
"""

PICTURE_FRAGMENT = f"""{_FRAGMENT_HEAD}
uniform sampler2D atlas;
void main() {{ result = tint * texture(atlas, texel); }}
"""

# The same lighting as `sandbox.art.coins.coin_image`: the relief turns, the light does not.
COIN_FRAGMENT = f"""{_FRAGMENT_HEAD}
uniform sampler2D atlas;
uniform vec4 light;  // where the light map is in the atlas
void main() {{
    vec4 metal = texture(atlas, texel);
    vec3 relief = texture(atlas, texel + vec2(extra.z + 2.0 / textureSize(atlas, 0).x, 0.0)).rgb;
    vec2 n = relief.xy * 2.0 - 1.0;
    n = vec2(extra.x * n.x - extra.y * n.y, -extra.y * n.x - extra.x * n.y);
    vec2 lit = texture(atlas, light.xy + clamp(n * 0.5 + 0.5, 0.0, 1.0) * light.zw).rg;
    vec3 shine = relief.z * lit.g * mix(metal.rgb, vec3(1.0), 0.5);
    result = tint * metal.a * vec4(min(metal.rgb * 2.0 * lit.r + shine, 1.0), 1.0);
}}
"""

GROUND_VERTEX = f"""#version 330 core
uniform vec4 place;  // left, top, width, height
out vec2 texel;
{_TO_SCREEN}
void main() {{
    {_CORNER}
    texel = corner * 0.5 + 0.5;
    gl_Position = on_screen(place.xy + texel * place.zw);
}}
"""

GROUND_FRAGMENT = """#version 330 core
uniform sampler2D picture;
in vec2 texel;
out vec4 result;
void main() { result = texture(picture, texel); }
"""
