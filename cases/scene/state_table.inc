// The GL state that a case can set or query: one row each, for the loader, the schema, the reference and the GL worker.
//
//   STATE(id, (members of ParamInfo), calls)   The calls set it, where no common setter does. They are statements of
//                                              the worker's Planner, with the value in `v`, `on` and `choice`.
//   BEFORE_USE(id, calls)                      Calls to make once in a scene that sets it: the parts of its stage
//                                              that a case has no words for.
//
// A draw takes none of the reference's short cuts while a row that lacks `short_cuts` is off its initial value.

// The keys of a case's "fog".
STATE(Enabled, (.name = "enabled", .gl_name = "GL_FOG", .gl_value = 0x0B60, .owner = Owner::FogKey, .kind = Switch,
                .setter = Setter::Enable, .groups = fog_bit | enable_bit, .short_cuts = all))
STATE(Mode, (.name = "mode", .gl_name = "GL_FOG_MODE", .gl_value = 0x0B65, .owner = Owner::FogKey, .kind = Choice,
             .choices = listed(tokens::modes), .setter = Setter::Fog, .initial = {gl::exp}, .groups = fog_bit, .short_cuts = all))
STATE(Density, (.name = "density", .gl_name = "GL_FOG_DENSITY", .gl_value = 0x0B62, .owner = Owner::FogKey, .kind = Number,
                .setter = Setter::Fog, .initial = {1}, .groups = fog_bit, .short_cuts = all))
STATE(Start, (.name = "start", .gl_name = "GL_FOG_START", .gl_value = 0x0B63, .owner = Owner::FogKey, .kind = Number,
              .setter = Setter::Fog, .groups = fog_bit, .short_cuts = all))
STATE(End, (.name = "end", .gl_name = "GL_FOG_END", .gl_value = 0x0B64, .owner = Owner::FogKey, .kind = Number,
            .setter = Setter::Fog, .initial = {1}, .groups = fog_bit, .short_cuts = all))
STATE(Color, (.name = "color", .gl_name = "GL_FOG_COLOR", .gl_value = 0x0B66, .owner = Owner::FogKey, .kind = Rgba,
              .setter = Setter::Fog, .groups = fog_bit, .short_cuts = all))
STATE(Index, (.name = "index", .gl_name = "GL_FOG_INDEX", .gl_value = 0x0B61, .owner = Owner::FogKey, .kind = Number,
              .setter = Setter::Fog, .groups = fog_bit, .feature = "desktop_gl", .short_cuts = all))
STATE(Source, (.name = "source", .gl_name = "GL_FOG_COORD_SRC", .old_gl_name = "GL_FOG_COORDINATE_SOURCE", .gl_value = 0x8450,
               .owner = Owner::FogKey, .kind = Choice,
               .choices = {{"depth", fragment_depth, "GL_FRAGMENT_DEPTH"}, {"coord", fog_coord, "GL_FOG_COORD"},
                           {"coord", fog_coord, "GL_FOG_COORDINATE"}},
               .setter = Setter::Fog, .initial = {fragment_depth}, .groups = fog_bit, .feature = "fog_coord", .short_cuts = all))
STATE(Distance, (.name = "distance", .gl_name = "GL_FOG_DISTANCE_MODE_NV", .gl_value = 0x855A, .owner = Owner::FogKey,
                 .kind = Choice, .choices = listed(tokens::distances), .setter = Setter::Fog, .initial = {any_distance},
                 .groups = fog_bit, .feature = "fog_distance", .short_cuts = all))
STATE(Hint, (.name = "hint", .gl_name = "GL_FOG_HINT", .gl_value = 0x0C54, .owner = Owner::FogKey, .kind = Choice,
             .choices = listed(tokens::hints), .initial = {dont_care}, .groups = hint_bit, .short_cuts = all),
      call("glHint", NAMED(GL_FOG_HINT), choice))

// The rest of fog's state.
STATE(Coord, (.name = "coord", .gl_name = "GL_CURRENT_FOG_COORD", .old_gl_name = "GL_CURRENT_FOG_COORDINATE", .gl_value = 0x8453,
              .owner = Owner::Fog, .kind = Number, .setter = Setter::FogCoord, .groups = current_bit, .feature = "fog_coord",
              .short_cuts = all))
STATE(ColorSum, (.name = "color_sum", .gl_name = "GL_COLOR_SUM", .gl_value = 0x8458, .owner = Owner::Fog, .kind = Switch,
                 .setter = Setter::Enable, .groups = fog_bit | enable_bit, .feature = "secondary_color", .short_cuts = all))
STATE(RasterDistance, (.name = "raster_distance", .gl_name = "GL_CURRENT_RASTER_DISTANCE", .gl_value = 0x0B09, .owner = Owner::Fog,
                       .kind = Number, .setter = Setter::None, .groups = current_bit, .feature = "desktop_gl", .short_cuts = all))
STATE(Array, (.name = "array", .gl_name = "GL_FOG_COORD_ARRAY", .old_gl_name = "GL_FOG_COORDINATE_ARRAY", .gl_value = 0x8457,
              .owner = Owner::FogArray, .kind = Switch, .setter = Setter::ClientState, .feature = "fog_coord", .short_cuts = all))
STATE(ArrayType, (.name = "array_type", .gl_name = "GL_FOG_COORD_ARRAY_TYPE", .old_gl_name = "GL_FOG_COORDINATE_ARRAY_TYPE",
                  .gl_value = 0x8454, .owner = Owner::FogArray, .kind = Choice, .choices = listed(tokens::array_types),
                  .setter = Setter::None, .initial = {type_float}, .feature = "fog_coord", .short_cuts = all))
STATE(ArrayStride, (.name = "array_stride", .gl_name = "GL_FOG_COORD_ARRAY_STRIDE", .old_gl_name = "GL_FOG_COORDINATE_ARRAY_STRIDE",
                    .gl_value = 0x8455, .owner = Owner::FogArray, .kind = Number, .setter = Setter::None, .feature = "fog_coord",
                    .short_cuts = all))
STATE(ArrayBuffer, (.name = "array_buffer", .gl_name = "GL_FOG_COORD_ARRAY_BUFFER_BINDING",
                    .old_gl_name = "GL_FOG_COORDINATE_ARRAY_BUFFER_BINDING", .gl_value = 0x889D, .owner = Owner::FogArray,
                    .kind = Number, .setter = Setter::None, .feature = "buffer_objects", .short_cuts = all))
STATE(ArrayPointer, (.name = "array_pointer", .gl_name = "GL_FOG_COORD_ARRAY_POINTER",
                     .old_gl_name = "GL_FOG_COORDINATE_ARRAY_POINTER", .gl_value = 0x8456, .owner = Owner::FogArray, .kind = Number,
                     .setter = Setter::None, .feature = "fog_coord", .short_cuts = all))
STATE(NoSuchParam, (.name = "no_such_param", .gl_name = "0x0B67", .gl_value = 0x0B67, .owner = Owner::Nobody, .kind = Number,
                    .setter = Setter::Fog))

// Just enough of the other stages to show where fog stands among them.
STATE(FlatShading, (.name = "flat_shading", .kind = Switch, .groups = lighting_bit, .short_cuts = all),
      call("glShadeModel", on ? NAMED(GL_FLAT) : NAMED(GL_SMOOTH)))
STATE(DepthTest, (.name = "depth_test", .gl_name = "GL_DEPTH_TEST", .gl_value = 0x0B71, .kind = Switch, .setter = Setter::Enable,
                  .groups = depth_buffer_bit | enable_bit, .feature = "depth_buffer", .short_cuts = all))
STATE(DepthWrite, (.name = "depth_write", .kind = Switch, .initial = {1}, .groups = depth_buffer_bit, .feature = "depth_buffer",
                   .short_cuts = all),
      call("glDepthMask", on))
STATE(DepthRange, (.name = "depth_range", .kind = Pair, .range = {{0, 1}}, .initial = {0, 1}, .groups = viewport_bit, .short_cuts = all),
      call(on_es() ? "glDepthRangef" : "glDepthRange", v[0], v[1]))
STATE(PolygonOffset, (.name = "polygon_offset", .gl_name = "GL_POLYGON_OFFSET_FILL", .gl_value = 0x8037, .kind = Switch,
                      .setter = Setter::Enable, .groups = polygon_bit | enable_bit, .short_cuts = all))
BEFORE_USE(PolygonOffset, call("glPolygonOffset", 4, 100000))
STATE(Blend, (.name = "blend", .gl_name = "GL_BLEND", .gl_value = 0x0BE2, .kind = Switch, .setter = Setter::Enable,
              .groups = color_buffer_bit | enable_bit, .short_cuts = all))
BEFORE_USE(Blend, restore(Param::BlendFunc))
STATE(BlendFunc, (.name = "blend_func", .kind = Choice,
                  .choices = {{"over", one_minus_src_alpha, "GL_ONE_MINUS_SRC_ALPHA"}, {"add", one, "GL_ONE"}},
                  .initial = {one_minus_src_alpha}, .groups = color_buffer_bit, .short_cuts = all),
      call("glBlendFunc", NAMED(GL_SRC_ALPHA), choice))
STATE(AlphaTest, (.name = "alpha_test", .gl_name = "GL_ALPHA_TEST", .gl_value = 0x0BC0, .kind = Switch, .setter = Setter::Enable,
                  .groups = color_buffer_bit | enable_bit, .short_cuts = {.hiding = true}))
BEFORE_USE(AlphaTest, restore(Param::AlphaRef))
STATE(AlphaRef, (.name = "alpha_ref", .kind = Number, .range = {{0, 1}}, .groups = color_buffer_bit, .short_cuts = all),
      call("glAlphaFunc", NAMED(GL_GREATER), v[0]))
STATE(AlphaWrite, (.name = "alpha_write", .kind = Switch, .initial = {1}, .groups = color_buffer_bit, .short_cuts = {.hiding = true}),
      call("glColorMask", 1, 1, 1, on))
STATE(Dither, (.name = "dither", .gl_name = "GL_DITHER", .gl_value = 0x0BD0, .kind = Switch, .setter = Setter::Enable,
               .groups = color_buffer_bit | enable_bit, .short_cuts = all))
STATE(Srgb, (.name = "srgb", .gl_name = "GL_FRAMEBUFFER_SRGB", .gl_value = 0x8DB9, .kind = Switch, .setter = Setter::Enable,
             .groups = color_buffer_bit | enable_bit, .feature = "srgb_target", .short_cuts = {.hiding = true}))
STATE(ClampFragment, (.name = "clamp_fragment", .gl_name = "GL_CLAMP_FRAGMENT_COLOR", .gl_value = 0x891B, .kind = Choice,
                      .choices = listed(tokens::clamps), .initial = {fixed_only}, .groups = color_buffer_bit | enable_bit,
                      .feature = "clamp_control", .short_cuts = {.hiding = true}),
      call_from(30, "ARB", "glClampColor", NAMED(GL_CLAMP_FRAGMENT_COLOR), choice))
STATE(ClampVertex, (.name = "clamp_vertex", .gl_name = "GL_CLAMP_VERTEX_COLOR", .gl_value = 0x891A, .kind = Choice,
                    .choices = listed(tokens::clamps), .initial = {1}, .groups = lighting_bit | enable_bit,
                    .feature = "clamp_control", .short_cuts = {.hiding = true}),
      call_from(30, "ARB", "glClampColor", NAMED(GL_CLAMP_VERTEX_COLOR), choice))
STATE(PointSize, (.name = "point_size", .kind = Number, .range = {{1, 256, true}}, .initial = {1}, .groups = point_bit, .short_cuts = all),
      call("glPointSize", v[0]))
STATE(LineWidth, (.name = "line_width", .kind = Number, .range = {{1, 256, true}}, .initial = {1}, .groups = line_bit, .short_cuts = all),
      call("glLineWidth", v[0]))
STATE(PolygonMode, (.name = "polygon_mode", .kind = Choice,
                    .choices = {{"fill", fill, "GL_FILL"}, {"line", line, "GL_LINE"}, {"point", point, "GL_POINT"}},
                    .initial = {fill}, .groups = polygon_bit, .feature = "desktop_gl", .short_cuts = all),
      call("glPolygonMode", NAMED(GL_FRONT_AND_BACK), choice))
STATE(CullFace, (.name = "cull_face", .gl_name = "GL_CULL_FACE", .gl_value = 0x0B44, .kind = Switch, .setter = Setter::Enable,
                 .groups = polygon_bit | enable_bit, .short_cuts = all))
STATE(Neutral, (.name = "neutral", .kind = Choice, .choices = listed(tokens::neutrals), .short_cuts = all),
      switch_neutral(neutral_, false);
      switch_neutral(neutral_ = static_cast<Neutral>(choice.value), true))
STATE(Texture, (.name = "texture", .gl_name = "GL_TEXTURE_2D", .gl_value = 0x0DE1, .kind = Switch, .setter = Setter::Enable,
                .groups = texture_bit | enable_bit, .short_cuts = all))
BEFORE_USE(Texture,
           call("glTexParameterf", NAMED(GL_TEXTURE_2D), NAMED(GL_TEXTURE_MIN_FILTER), NAMED(GL_NEAREST));
           call("glTexParameterf", NAMED(GL_TEXTURE_2D), NAMED(GL_TEXTURE_MAG_FILTER), NAMED(GL_NEAREST));
           restore(Param::Texel))
STATE(Texel, (.name = "texel", .kind = Rgba, .range = {{0, 1}}, .initial = {1, 1, 1, 1}, .short_cuts = all),
      call("glTexImage2D", NAMED(GL_TEXTURE_2D), 0, on_es() ? NAMED(GL_RGBA) : NAMED(GL_RGBA8), 1, 1, 0, NAMED(GL_RGBA),
           NAMED(GL_UNSIGNED_BYTE), data("texel", Buffer::Type::Ubyte, as_bytes(v))))
STATE(TextureEnv, (.name = "texture_env", .kind = Choice,
                   .choices = {{"modulate", modulate, "GL_MODULATE"}, {"replace", replace, "GL_REPLACE"},
                               {"combine", combine, "GL_COMBINE", {"multitexture"}}},
                   .initial = {modulate}, .groups = texture_bit, .short_cuts = all),
      call("glTexEnvf", NAMED(GL_TEXTURE_ENV), NAMED(GL_TEXTURE_ENV_MODE), choice))
STATE(Lighting, (.name = "lighting", .gl_name = "GL_LIGHTING", .gl_value = 0x0B50, .kind = Switch, .setter = Setter::Enable,
                 .groups = lighting_bit | enable_bit, .short_cuts = all))
BEFORE_USE(Lighting,
           call("glEnable", NAMED(GL_LIGHT0));
           set_material(NAMED(GL_AMBIENT), {});
           restore(Param::Emission))
STATE(Emission, (.name = "emission", .kind = Rgba, .initial = {0, 0, 0, 1}, .groups = lighting_bit, .short_cuts = all),
      set_material(NAMED(GL_EMISSION), v);
      set_material(NAMED(GL_DIFFUSE), {0, 0, 0, v[3]}))
STATE(Specular, (.name = "specular", .kind = Rgba, .initial = {0, 0, 0, 1}, .groups = lighting_bit, .short_cuts = all),
      set_material(NAMED(GL_SPECULAR), v))
STATE(SeparateSpecular, (.name = "separate_specular", .kind = Switch, .groups = lighting_bit, .feature = "separate_specular",
                         .short_cuts = all),
      call("glLightModeli", NAMED(GL_LIGHT_MODEL_COLOR_CONTROL), on ? NAMED(GL_SEPARATE_SPECULAR_COLOR) : NAMED(GL_SINGLE_COLOR)))
STATE(SecondaryColor, (.name = "secondary_color", .kind = Rgba, .initial = {0, 0, 0, 1}, .groups = current_bit,
                       .feature = "secondary_color", .short_cuts = all),
      call_from(14, "EXT", "glSecondaryColor3f", v[0], v[1], v[2]))
STATE(Attribute5, (.name = "attribute5", .kind = Number, .groups = current_bit, .feature = "glsl", .short_cuts = all),
      call("glVertexAttrib1f", 5, v[0]))

#undef STATE
#undef BEFORE_USE
