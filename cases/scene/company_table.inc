// Each feature that can keep fog company, and each operation that can come between two steps: one row each.
//
//   COMPANY(id, (name, family, needs, excludes, spread), calls)
//   OPERATION(id, (name, needs), calls)
//
// The calls are statements of the worker's CompanyPlanner, made after the first clear: a texture target's, then the
// others in this order. enable() and the other helpers undo themselves at the end of the scene; anything else says
// undo(). GL(X) is GL_X.

// Where it is drawn. The planner makes the framebuffer before the clear.
COMPANY(Renderbuffer, ("renderbuffer", "framebuffer", {30}))
COMPANY(RenderTexture, ("render_texture", "framebuffer", {30}))
COMPANY(TwoDrawBuffers, ("two_draw_buffers", "framebuffer", {30}, "fragment_program"))
COMPANY(Multisample, ("multisample", "framebuffer", {30}, "smooth polygon_stipple line_stipple", Samples))
COMPANY(SampleShading, ("sample_shading", "framebuffer", {40}, "smooth polygon_stipple line_stipple", Samples),
        enable(GL(SAMPLE_SHADING)); call("glMinSampleShading", 1); undo("glMinSampleShading", 0))
COMPANY(AlphaToOne, ("alpha_to_one", "framebuffer", {30}, "smooth polygon_stipple line_stipple after_fog", Samples), enable(GL(SAMPLE_ALPHA_TO_ONE)))
COMPANY(AlphaToCoverage, ("alpha_to_coverage", "framebuffer", {30}, "smooth after_fog srgb", SomeSamples), enable(GL(SAMPLE_ALPHA_TO_COVERAGE)))
COMPANY(SampleCoverage, ("sample_coverage", "framebuffer", {30}, "smooth after_fog srgb", SomeSamples),
        enable(GL(SAMPLE_COVERAGE)); call("glSampleCoverage", 0.75, 0); undo("glSampleCoverage", 1, 0))
COMPANY(SampleMask, ("sample_mask", "framebuffer", {32}, "smooth after_fog srgb", SomeSamples),
        enable(GL(SAMPLE_MASK)); call("glSampleMaski", 0, 13); undo("glSampleMaski", 0, 0xFFFFFFFFU))

COMPANY(InsetViewport, ("inset_viewport", "view", {}, "clipped pixels", Spread::InsetViewport),
        std::apply([&](auto... box) { call("glViewport", box...); }, inset_viewport(width, height)))
COMPANY(UpperLeftOrigin, ("upper_left_origin", "view", {45}, "pixels", UpsideDown),
        call("glClipControl", GL(UPPER_LEFT), GL(NEGATIVE_ONE_TO_ONE)); undo("glClipControl", GL(LOWER_LEFT), GL(NEGATIVE_ONE_TO_ONE)))
COMPANY(ViewportArray, ("viewport_array", "view", {41}), call("glViewportIndexedf", 1, 1, 1, 2, 2); call("glDepthRangeIndexed", 1, 1, 0); undo("glDepthRangeIndexed", 1, 0, 1))
COMPANY(DepthClamp, ("depth_clamp", "view", {32}), enable(GL(DEPTH_CLAMP)))

// Tests that leave some fragments out.
COMPANY(Stencil, ("stencil", "stencil"), test_stencil())
COMPANY(SeparateStencil, ("separate_stencil", "stencil", {20}), test_stencil(); call("glStencilOpSeparate", GL(BACK), GL(INCR_WRAP), GL(KEEP), GL(KEEP)))
COMPANY(Scissor, ("scissor", "scissor"), enable(GL(SCISSOR_TEST)); call("glScissor", width / 4, 0, width, height - height / 5))
COMPANY(ClipPlane, ("clip_plane", "clip_plane", {}, "vertex_stage"), clip_plane(GL(CLIP_PLANE0), {1, 0.5, 0, 6}))
COMPANY(TwoClipPlanes, ("two_clip_planes", "clip_plane", {11}, "vertex_stage"),
        clip_plane(GL(CLIP_PLANE2), {1, 0.5, 0, 6}); clip_plane(GL(CLIP_PLANE5), {0, 0, 1, 30}))
COMPANY(AlphaTest, ("alpha_test", "alpha_test", {}, "smooth sprite_coordinates"),
        enable(GL(ALPHA_TEST)); call("glAlphaFunc", GL(GEQUAL), 0.3); undo("glAlphaFunc", GL(ALWAYS), 0))
COMPANY(DepthAtMost, ("depth_at_most", "depth", {}, "polygon_offset"), enable(GL(DEPTH_TEST)); call("glDepthFunc", GL(LEQUAL)); undo("glDepthFunc", GL(LESS)))
COMPANY(DepthAlways, ("depth_always", "depth"), enable(GL(DEPTH_TEST)); call("glDepthFunc", GL(ALWAYS)); undo("glDepthFunc", GL(LESS)))
COMPANY(DepthReadOnly, ("depth_read_only", "depth", {}, "polygon_offset"), enable(GL(DEPTH_TEST)); call("glDepthMask", 0); undo("glDepthMask", 1))
COMPANY(PolygonStipple, ("polygon_stipple", "stipple", {11}, "points lines pixels"),
        enable(GL(POLYGON_STIPPLE)); call("glPolygonStipple", filled(128, 0xF3)); undo("glPolygonStipple", filled(128, 0xFF)))
COMPANY(LineStipple, ("line_stipple", "stipple", {11}, "points faces pixels"),
        enable(GL(LINE_STIPPLE)); call("glLineStipple", 2, 0x7F3F); undo("glLineStipple", 1, 0xFFFF))

// Rasterising.
COMPANY(SmoothPoints, ("smooth_points", "smooth", {}, "lines faces pixels point_sprite sprite_coordinates", Smooth), enable(GL(POINT_SMOOTH)))
COMPANY(SmoothLines, ("smooth_lines", "smooth", {}, "points faces pixels", Smooth), enable(GL(LINE_SMOOTH)))
COMPANY(SmoothPolygons, ("smooth_polygons", "smooth", {11}, "points lines pixels blend_over blend_add", Smooth), enable(GL(POLYGON_SMOOTH)))
COMPANY(PointSprite, ("point_sprite", "point", {20}, "lines faces pixels"), enable(GL(POINT_SPRITE)))
COMPANY(SpriteCoordinates, ("sprite_coordinates", "point", {20}, "lines faces pixels"),
        texture(); enable(GL(POINT_SPRITE)); call("glTexEnvi", GL(POINT_SPRITE), GL(COORD_REPLACE), 1); undo("glTexEnvi", GL(POINT_SPRITE), GL(COORD_REPLACE), 0))
COMPANY(PointAttenuation, ("point_attenuation", "point", {14}, "lines faces pixels small_points"),
        call("glPointParameterfv", GL(POINT_DISTANCE_ATTENUATION), floats({1, 0.02, 0})); undo("glPointParameterfv", GL(POINT_DISTANCE_ATTENUATION), floats({1, 0, 0})))
COMPANY(OffsetUnfilled, ("offset_unfilled", "polygon_offset", {11}), enable(GL(POLYGON_OFFSET_LINE)); enable(GL(POLYGON_OFFSET_POINT)))
COMPANY(FirstVertex, ("first_vertex_provokes", "provoking", {32}), call("glProvokingVertex", GL(FIRST_VERTEX_CONVENTION)); undo("glProvokingVertex", GL(LAST_VERTEX_CONVENTION)))
COMPANY(Clockwise, ("clockwise", "front_face", {}, "cull_face"), call("glFrontFace", GL(CW)); undo("glFrontFace", GL(CCW)))
COMPANY(FastestPerspective, ("fastest_perspective", "perspective_hint"),
        call("glHint", GL(PERSPECTIVE_CORRECTION_HINT), GL(FASTEST)); undo("glHint", GL(PERSPECTIVE_CORRECTION_HINT), GL(DONT_CARE)))
COMPANY(LogicOp, ("logic_op", "after_fog", {}, "srgb"), enable(GL(COLOR_LOGIC_OP)))
COMPANY(SeparateBlend, ("separate_blend", "after_fog", {20}, "srgb"),
        enable(GL(BLEND)); call("glBlendFuncSeparate", GL(ONE), GL(ZERO), GL(CONSTANT_ALPHA), GL(ZERO)); undo("glBlendFunc", GL(ONE), GL(ZERO));
        call("glBlendColor", 0, 0, 0, 1); undo("glBlendColor", 0, 0, 0, 0);
        call("glBlendEquationSeparate", GL(FUNC_SUBTRACT), GL(FUNC_ADD)); undo("glBlendEquation", GL(FUNC_ADD)))

// Lighting.
COMPANY(DirectionalLight, ("directional_light", "light"), light(GL(LIGHT0), {0.3, 0.4, 1, 0}))
COMPANY(PointLight, ("point_light", "light"), light(GL(LIGHT0), {3, 4, 0, 1}); set_light(GL(LIGHT0), GL(LINEAR_ATTENUATION), 0.01, 0))
COMPANY(SpotLight, ("spot_light", "light"),
        light(GL(LIGHT0), {0, 0, 0, 1}); set_light(GL(LIGHT0), GL(SPOT_CUTOFF), 60, 180); set_light(GL(LIGHT0), GL(SPOT_EXPONENT), 2, 0))
COMPANY(ThreeLights, ("three_lights", "light"), light(GL(LIGHT0), {0, 0, 1, 0}); light(GL(LIGHT3), {-9, 0, -9, 1}); light(GL(LIGHT7), {1, 1, 0.2, 0}))
COMPANY(TwoSided, ("two_sided", "light_model"), lit(); light_model(GL(LIGHT_MODEL_TWO_SIDE), 1, 0))
COMPANY(LocalViewer, ("local_viewer", "light_model", {11}), lit(); light_model(GL(LIGHT_MODEL_LOCAL_VIEWER), 1, 0))
COMPANY(SeparateSpecular, ("separate_specular", "light_model", {12}, "texture_env"),
        lit(); light_model(GL(LIGHT_MODEL_COLOR_CONTROL), GL(SEPARATE_SPECULAR_COLOR), GL(SINGLE_COLOR)))
COMPANY(ColorMaterial, ("color_material", "light_model"), lit(); track_color())
COMPANY(Normalize, ("normalize", "normals"), enable(GL(NORMALIZE)))
COMPANY(RescaleNormal, ("rescale_normal", "normals", {12}), enable(GL(RESCALE_NORMAL)))

// Textures. Each is patterned, and any row but the targets brings a 2D one if there is none.
COMPANY(Texture2d, ("texture_2d", "texture"), texture(GL(TEXTURE_2D)))
COMPANY(Texture1d, ("texture_1d", "texture", {11}, "compressed"), texture(GL(TEXTURE_1D)))
COMPANY(Texture3d, ("texture_3d", "texture", {12}, "compressed depth_texture shadow_texture"), texture(GL(TEXTURE_3D)))
COMPANY(CubeMap, ("cube_map", "texture", {13}, "depth_texture shadow_texture"), texture(GL(TEXTURE_CUBE_MAP)))
COMPANY(RectangleTexture, ("rectangle_texture", "texture", {31}, "compressed sampling"), texture(GL(TEXTURE_RECTANGLE)))
COMPANY(RgbTexture, ("rgb_texture", "texture_format"), format(GL(RGB), GL(RGB)))
COMPANY(LuminanceTexture, ("luminance_texture", "texture_format", {}, "decal"), format(GL(LUMINANCE), GL(LUMINANCE)))
COMPANY(LuminanceAlphaTexture, ("luminance_alpha_texture", "texture_format", {}, "decal"), format(GL(LUMINANCE_ALPHA), GL(LUMINANCE_ALPHA)))
COMPANY(AlphaTexture, ("alpha_texture", "texture_format", {}, "decal"), format(GL(ALPHA), GL(ALPHA)))
COMPANY(IntensityTexture, ("intensity_texture", "texture_format", {11}, "decal"), format(GL(INTENSITY), GL(LUMINANCE)))
COMPANY(Compressed, ("compressed", "texture_format", {13}), format(GL(COMPRESSED_RGBA), GL(RGBA)))
COMPANY(DepthTexture, ("depth_texture", "texture_format", {14}, "decal mipmaps anisotropic"), format(GL(DEPTH_COMPONENT), GL(DEPTH_COMPONENT)))
COMPANY(ShadowTexture, ("shadow_texture", "texture_format", {14}, "decal mipmaps anisotropic"),
        format(GL(DEPTH_COMPONENT), GL(DEPTH_COMPONENT)); parameter(GL(TEXTURE_COMPARE_MODE), GL(COMPARE_R_TO_TEXTURE)))
COMPANY(SrgbTexture, ("srgb_texture", "texture_format", {21}), format(GL(SRGB8_ALPHA8), GL(RGBA)))
COMPANY(FloatTexture, ("float_texture", "texture_format", {30}), format(GL(RGBA16F), GL(RGBA)))
COMPANY(RedGreenTexture, ("red_green_texture", "texture_format", {30}), format(GL(RG8), GL(RGBA)))
COMPANY(Nearest, ("nearest", "sampling"), parameter(GL(TEXTURE_MIN_FILTER), GL(NEAREST)); parameter(GL(TEXTURE_MAG_FILTER), GL(NEAREST)))
COMPANY(Mipmaps, ("mipmaps", "sampling"), mipmaps())
COMPANY(Anisotropic, ("anisotropic", "sampling", {14, "GL_EXT_texture_filter_anisotropic"}), mipmaps(); parameter(GL(TEXTURE_MAX_ANISOTROPY_EXT), 2))
COMPANY(Border, ("border_color", "sampling", {13}),
        parameter(GL(TEXTURE_WRAP_S), GL(CLAMP_TO_BORDER)); call("glTexParameterfv", texture(), GL(TEXTURE_BORDER_COLOR), floats({0.9, 0.7, 0.3, 1})))
COMPANY(MirroredRepeat, ("mirrored_repeat", "sampling", {14}), parameter(GL(TEXTURE_WRAP_S), GL(MIRRORED_REPEAT)))
COMPANY(LegacyClamp, ("legacy_clamp", "sampling", {11}), parameter(GL(TEXTURE_WRAP_T), GL(CLAMP)))
COMPANY(LodBias, ("lod_bias", "sampling", {14}, "depth_texture shadow_texture"), mipmaps(); parameter(GL(TEXTURE_LOD_BIAS), 1.5))
COMPANY(Swizzle, ("swizzle", "sampling", {33}), parameter(GL(TEXTURE_SWIZZLE_R), GL(GREEN)))
COMPANY(SamplerObject, ("sampler_object", "sampling", {33}), use_sampler())
COMPANY(Replace, ("replace", "texture_env"), env_mode(GL(REPLACE)))
COMPANY(Decal, ("decal", "texture_env"), env_mode(GL(DECAL)))
COMPANY(EnvBlend, ("env_blend", "texture_env"), env_mode(GL(BLEND)))
COMPANY(EnvAdd, ("env_add", "texture_env", {13}), env_mode(GL(ADD)))
COMPANY(CombineInterpolate, ("combine_interpolate", "texture_env", {13}), combine(GL(INTERPOLATE)))
COMPANY(CombineScaled, ("combine_scaled", "texture_env", {13}), combine(GL(ADD_SIGNED)); env(GL(RGB_SCALE), 2, 1))
COMPANY(CombineDot3, ("combine_dot3", "texture_env", {13}), combine(GL(DOT3_RGB)))
COMPANY(Combine3, ("combine3", "texture_env", {14, "GL_ATI_texture_env_combine3"}), combine(GL(MODULATE_ADD_ATI)))
COMPANY(Combine4, ("combine4", "texture_env", {14, "GL_NV_texture_env_combine4"}), env_mode(GL(COMBINE4_NV)); env(GL(COMBINE_RGB), GL(ADD), GL(MODULATE)); env(GL(COMBINE_ALPHA), GL(ADD), GL(MODULATE)))
COMPANY(TextureMatrix, ("texture_matrix", "texture_coordinates"), texture(); texture_matrix())
COMPANY(ObjectTexGen, ("object_texgen", "texture_coordinates", {11}), generate(GL(OBJECT_LINEAR)))
COMPANY(EyeTexGen, ("eye_texgen", "texture_coordinates", {11}), generate(GL(EYE_LINEAR)))
COMPANY(SphereMap, ("sphere_map", "texture_coordinates", {11}), generate(GL(SPHERE_MAP)))
COMPANY(ReflectionMap, ("reflection_map", "texture_coordinates", {13}), generate(GL(REFLECTION_MAP)))
COMPANY(SecondUnit, ("second_texture_unit", "texture_units", {13}, "vertex_stage"), texture_unit(GL(TEXTURE1)))
COMPANY(FourthUnit, ("three_more_texture_units", "texture_units", {20}, "vertex_stage"), texture_unit(GL(TEXTURE1)); texture_unit(GL(TEXTURE2)); texture_unit(GL(TEXTURE3)))
COMPANY(AtiFragmentShader, ("ati_fragment_shader", "fragment_stage", {14, "GL_ATI_fragment_shader"}), ati_fragment_shader())

// How vertices get there, and who else watches.
COMPANY(VertexArrayObject, ("vertex_array_object", "vertex_arrays", {30}), object("glGenVertexArrays", "glDeleteVertexArrays", [&](const Content& name) { call("glBindVertexArray", name); }))
COMPANY(PrimitiveRestart, ("primitive_restart", "vertex_arrays", {31}),
        enable(GL(PRIMITIVE_RESTART)); call("glPrimitiveRestartIndex", 250); undo("glPrimitiveRestartIndex", 0))
COMPANY(OcclusionQuery, ("occlusion_query", "query", {15}),
        object("glGenQueries", "glDeleteQueries", [&](const Content& name) { call("glBeginQuery", GL(SAMPLES_PASSED), name); }); undo("glEndQuery", GL(SAMPLES_PASSED)))
COMPANY(ConditionalRender, ("conditional_render", "query", {45}), render_conditionally())

// Pixel paths.
COMPANY(PixelZoom, ("pixel_zoom", "pixel_path", {11}, "points lines faces bitmap"), call("glPixelZoom", 0.75, 0.5); undo("glPixelZoom", 1, 1))
COMPANY(PixelScale, ("pixel_scale", "pixel_path", {11}, "points lines faces bitmap"),
        call("glPixelTransferf", GL(GREEN_SCALE), 0.5); before_reading("glPixelTransferf", GL(GREEN_SCALE), 1))
COMPANY(PixelMap, ("pixel_map", "pixel_path", {11}, "points lines faces bitmap"),
        for (const auto& map : {GL(PIXEL_MAP_R_TO_R), GL(PIXEL_MAP_G_TO_G), GL(PIXEL_MAP_B_TO_B), GL(PIXEL_MAP_A_TO_A)}) call("glPixelMapfv", map, 2, floats({0.1, 0.9}));
        call("glPixelTransferi", GL(MAP_COLOR), 1); before_reading("glPixelTransferi", GL(MAP_COLOR), 0))

OPERATION(Flush, ("flush"), call("glFlush"))
OPERATION(Finish, ("finish"), call("glFinish"))
OPERATION(ReadPixels, ("read_pixels"), call("glReadPixels", 0, 0, 1, 1, GL(RGBA), GL(UNSIGNED_BYTE), filled(4, 0)))
OPERATION(UploadTexture, ("upload_texture"), with_spare_texture([&] { call("glTexImage2D", GL(TEXTURE_2D), 0, GL(RGBA), 1, 1, 0, GL(RGBA), GL(UNSIGNED_BYTE), filled(4, 99)); }))
OPERATION(CopyTexture, ("copy_texture"), with_spare_texture([&] { call("glCopyTexImage2D", GL(TEXTURE_2D), 0, GL(RGB), 0, 0, 1, 1, 0); }))
OPERATION(PushMatrix, ("push_matrix"), for (const auto& stack : {GL(PROJECTION), GL(MODELVIEW)}) { call("glMatrixMode", stack); call("glPushMatrix"); call("glLoadIdentity"); call("glPopMatrix"); })
OPERATION(ClearStencil, ("clear_stencil"), call("glClear", GL(STENCIL_BUFFER_BIT)))
OPERATION(EmptyBegin, ("empty_begin", {11}), call("glBegin", GL(LINES)); call("glEnd"))
OPERATION(EmptyBitmap, ("empty_bitmap", {11}), call("glBitmap", 0, 0, 0, 0, 0, 0, filled(4, 0)))
OPERATION(Feedback, ("feedback", {11}), call("glFeedbackBuffer", 64, GL(3D_COLOR), floats(std::vector<double>(64))); draw_unseen(GL(FEEDBACK)))
OPERATION(Select, ("select", {11}), call("glSelectBuffer", 64, floats(std::vector<double>(64))); draw_unseen(GL(SELECT)))
OPERATION(GenerateMipmap, ("generate_mipmap", {30}),
          with_spare_texture([&] { call("glTexImage2D", GL(TEXTURE_2D), 0, GL(RGBA), 2, 2, 0, GL(RGBA), GL(UNSIGNED_BYTE), filled(16, 99)); call("glGenerateMipmap", GL(TEXTURE_2D)); }))
OPERATION(OtherFramebuffer, ("other_framebuffer", {30}), visit_framebuffer(false))
OPERATION(Blit, ("blit", {30}), visit_framebuffer(true))
OPERATION(OtherContext, ("other_context"), visit_context())

#undef COMPANY
#undef OPERATION
