from pymunk import batch

from sandbox.physics import layout, space


def test_the_columns_of_a_batch_are_pymunks():
    """The kernels have them compiled in, so a pymunk that packs otherwise must not go unseen."""
    packed, fields = batch.get_body_layout(space._FIELDS), batch.BodyFields
    assert packed.float_stride == layout.ROW_WIDTH
    assert packed[fields.ANGLE] == (layout.ROW_ANGLE, 1)
    assert packed[fields.POSITION] == (layout.ROW_X, 2) == (layout.ROW_Y - 1, 2)
    assert packed[fields.VELOCITY] == (layout.ROW_VX, 2) == (layout.ROW_VY - 1, 2)
    assert packed[fields.ANGULAR_VELOCITY] == (layout.ROW_SPIN, 1)
