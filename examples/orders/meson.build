# A shop's orders, made for its tests by a builder.
project('orders', 'c', meson_version: '>=1.0.0')

shop = static_library('shop', 'order.c')

testkit = dependency('testkit')
builder = custom_target(input: 'order.h', depfile: 'order_builder.gen.d',
  output: ['order_builder.gen.c', 'order_builder.gen.h', 'order_builder.gen_test.c'],
  command: [find_program('testkit'), 'builder', '-p', '.', '-o', '@OUTPUT0@', '--depfile', '@DEPFILE@', '@INPUT@', 'Order'])

test('order', executable('order_test', 'order_test.c', builder[0], builder[1], link_with: shop, dependencies: testkit),
  args: '--tap', protocol: 'tap', suite: 'unit')
test('Order', executable('order_builder_selftest', builder, link_with: shop, dependencies: testkit),
  args: '--tap', protocol: 'tap', suite: 'selftest')
