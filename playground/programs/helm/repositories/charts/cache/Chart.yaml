apiVersion: v2
name: cache
description: One Redis server that keeps nothing on disk
version: 1.0.0
appVersion: "7.4"
keywords: [redis]
