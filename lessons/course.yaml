format: 1
sections:
  - id: placing-pods
    titles:
      en: Placing pods
      de: Pods platzieren
      es: Ubicar los Pods
      ja: Podの配置
      ko: 파드 배치하기
      ru: Размещение подов
    lessons:
      - taints-and-tolerations
