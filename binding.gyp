{
  "targets": [
    {
      "target_name": "weft",
      "type": "none",
      "actions": [
        {
          "action_name": "build_with_cmake_js",
          "inputs": [],
          "outputs": ["dist/addon.node"],
          "action": ["sh", "scripts/build.sh"]
        }
      ]
    }
  ]
}
