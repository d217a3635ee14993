test('draw', executable('test_draw', 'test_draw.c', dependencies: [lab_dep, snippets_dep]), suite: 'draw')
